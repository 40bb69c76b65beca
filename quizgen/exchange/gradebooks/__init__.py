"""The term's table, and the gradebook files of learning management systems."""
