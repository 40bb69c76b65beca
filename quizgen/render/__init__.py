"""Markdown and math to PDF, HTML and notebooks."""
