"""`-gen-register-info`: the tables of registers, their classes and their pressure."""
