"""Labelling on a Dask cluster."""
