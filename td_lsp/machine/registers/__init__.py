"""Registers, their classes and their subregisters."""
