"""The package's rows, and what each may touch."""

import ast
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

PACKAGE = Path(__file__).parent.parent / "surefoot"
ROWS = [
    {"__main__"},
    {"cli"},
    {"mcp"},
    {"ops"},
    {"install", "workers"},
    {"workflows"},
    {"audit"},
    {"steps"},
    {"library"},
    {"engine"},
    {"report"},
    {"sources", "config"},
    {"documents"},
    {"evidence"},
    {"prose"},
]
PURE = {"report", "evidence", "prose"}
NETWORK = ("socket", "ssl", "httpx", "httpcore", "http.client", "urllib.request.urlopen", "urllib.request.build_opener")
MODULES = sorted(path.relative_to(PACKAGE) for path in PACKAGE.rglob("*.py"))


def part(module):
    return module.parts[0].removesuffix(".py")


def row(name):
    return next((number for number, names in enumerate(ROWS) if name in names), len(ROWS))


def nodes(module):
    return ast.walk(ast.parse((PACKAGE / module).read_text(encoding="utf-8")))


def imports(module):
    for node in nodes(module):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def offenders(test):
    return [(str(module), name) for module in MODULES for name in imports(module) if test(part(module), name)]


def test_a_row_imports_only_from_rows_below_it():
    def reaches_up(own, name):
        other = name.split(".")[1] if name.startswith("surefoot.") else own
        return other != own and row(other) <= row(own) and row(other) < len(ROWS)

    assert offenders(reaches_up) == []


def test_no_workflow_imports_another():
    names = [module.with_suffix("").parts for module in MODULES if part(module) == "workflows"]
    crossing = [
        (parts, name)
        for parts in names
        for name in imports(Path(*parts).with_suffix(".py"))
        if name.startswith("surefoot.workflows.") and name.split(".")[2] != parts[1]
    ]
    assert crossing == []


def test_imports_make_no_circle():
    known = {".".join(("surefoot", *module.with_suffix("").parts)): module for module in MODULES}
    needs = {
        own: {name if name in known else name.rpartition(".")[0] for name in imports(module)} & known.keys()
        for own, module in known.items()
    }
    assert set(TopologicalSorter(needs).static_order()) == known.keys()


def test_only_sources_use_the_network():
    assert offenders(lambda own, name: own != "sources" and name.startswith(NETWORK)) == []


def test_pure_rows_start_no_process_and_read_no_clock():
    assert offenders(lambda own, name: own in PURE and name.split(".")[0] in ("subprocess", "time", "os")) == []


@pytest.mark.parametrize("function", ["print", "exit"])
def test_only_the_command_line_prints_or_exits(function):
    def calls(module):
        called = (node.func for node in nodes(module) if isinstance(node, ast.Call))
        return any(function in (getattr(func, "id", None), getattr(func, "attr", None)) for func in called)

    assert [str(module) for module in MODULES if part(module) != "cli" and calls(module)] == []
