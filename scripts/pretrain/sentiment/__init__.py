"""Training the bundled sentiment model."""
