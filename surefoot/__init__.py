"""Research skills for coding agents: the model judges, code enforces."""

__version__ = "0.2.0"
