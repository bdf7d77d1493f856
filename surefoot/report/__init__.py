"""Pure: the files and briefs that people and workers read, made from a run's state."""
