"""The ways in which `check` prints diagnostics."""
