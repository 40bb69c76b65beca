"""LaTeX math: finding it in text, its macros, and its MathML and Typst forms."""
