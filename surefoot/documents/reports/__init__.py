"""Others' reports, read into sentences and the sources that they cite."""
