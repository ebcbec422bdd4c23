"""Finding the header, the text and label columns, and the labels of a table."""
