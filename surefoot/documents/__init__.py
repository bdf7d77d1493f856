"""Bytes to a `Document`, whatever their format."""
