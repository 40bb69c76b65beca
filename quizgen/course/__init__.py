"""A course folder: its settings, roster, quiz files and records."""
