"""Reading and writing users' files; named data sets."""
