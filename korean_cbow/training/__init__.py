"""Fitting a model from labelled texts."""
