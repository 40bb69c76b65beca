"""Send papers, feedback, practice and grades on their way."""
