"""Decides simple C++ conditions without executing anything. What it does not understand is unknown."""
