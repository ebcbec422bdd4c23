"""Vector files: one module for each kind."""
