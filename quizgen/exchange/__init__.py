"""What leaves the course: gradebooks, review sheets and mail."""
