"""What leaves the course: gradebooks, review spreadsheets and mail."""
