"""Papers and keys as Jupyter notebooks."""
