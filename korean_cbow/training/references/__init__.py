"""Fitting the labelled vectors, and what turns their scores into probabilities and labels."""
