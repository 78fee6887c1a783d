"""`-gen-global-isel-combiner`."""
