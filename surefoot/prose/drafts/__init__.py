"""Markdown drafts as units: reading them, patching them and setting them out again."""
