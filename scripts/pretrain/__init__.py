"""Building the pretrained table that ships with the package. See docs/pretraining.md."""
