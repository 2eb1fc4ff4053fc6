"""Rebuilds the shipped models: `python -m extraction.ranker.training --help`."""
