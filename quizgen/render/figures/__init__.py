"""Figures, for PDFs, notebooks and web pages."""
