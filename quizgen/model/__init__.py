"""The plain data that the other packages pass around and the records store."""
