"""`-gen-fast-isel`."""
