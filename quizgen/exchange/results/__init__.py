"""A quiz's `grades/` folder: tables, feedback and the class report."""
