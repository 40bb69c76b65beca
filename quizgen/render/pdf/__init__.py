"""Papers, keys and feedback as PDF."""
