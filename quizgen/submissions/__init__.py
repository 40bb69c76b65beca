"""Read what students hand in, and find out whose it is."""
