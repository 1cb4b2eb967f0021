"""Data to train on: generated sets, files and downloads."""
