"""Turn the parts that a machine grades into multiple choice."""
