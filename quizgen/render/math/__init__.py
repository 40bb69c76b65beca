"""LaTeX math: its macros, and its MathML and Typst forms."""
