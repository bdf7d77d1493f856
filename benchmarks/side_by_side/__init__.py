"""Surefoot beside the same model working alone. README.md has the method."""
