"""Word vectors: the table type, its builders and its file formats."""
