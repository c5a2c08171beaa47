"""Keeps the public names of earlier releases importable from where they stood."""
