"""The records, their backups, and the other stores in a course's folder."""
