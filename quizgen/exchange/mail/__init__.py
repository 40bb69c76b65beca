"""Mail to students: who is sent what, and the server that takes it."""
