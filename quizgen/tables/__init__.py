"""Cells, delimited text and workbooks: the one way in and out for tables."""
