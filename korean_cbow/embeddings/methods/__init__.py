"""The unsupervised builders: one module for each method, and what they share."""
