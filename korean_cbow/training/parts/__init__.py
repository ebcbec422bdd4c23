"""A fitter for each kind of part."""
