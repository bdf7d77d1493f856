"""Every verb, once. The command line and the MCP server are adapters over these.

A verb is a module here that defines `OPERATION`: `cite_check.py` is `surefoot cite-check`. A module whose name starts
with an underscore is shared code.
"""

from importlib import import_module
from pkgutil import iter_modules
from typing import Any

from surefoot.ops._operation import Arg, Caller, Group, Operation, Option, Reply, Styled

__all__ = ["Arg", "Caller", "Group", "Operation", "Option", "Reply", "Styled", "load", "names"]


def names() -> list[str]:
    return [module.name.replace("_", "-") for module in iter_modules(__path__) if not module.name.startswith("_")]


def load(name: str) -> Operation[Any, Any] | Group:
    """Only the verb that is called is imported: agents call these hundreds of times in a run."""
    operation: Operation[Any, Any] | Group = import_module(f"{__name__}.{name.replace('-', '_')}").OPERATION
    return operation
