"""Reads the DAGs in what `llc` prints."""
