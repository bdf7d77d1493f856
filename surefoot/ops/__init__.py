"""Every verb, once. The command line is an adapter over these."""
