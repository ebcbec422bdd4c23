"""Reading a file of any supported format as batches of rows."""
