"""Normalising text and splitting it into tokens and n-grams."""
