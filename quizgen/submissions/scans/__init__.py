"""Reading scanned papers. Only `page`, and what it imports, needs the `scan` extra."""
