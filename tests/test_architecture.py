"""Data flows one way, so imports do too."""

import ast
from graphlib import TopologicalSorter

import pytest

from tests.harness import ROOT

# A layer may import from itself and from those before it. A module belongs to the longest name that fits.
LAYERS = [
    ("mining.errors", "mining.core", "mining.measures", "mining.text"),
    ("mining.thresholds", "mining.slices", "mining.baskets", "mining.charts"),
    ("mining.reading", "mining.algorithms"),
    ("mining.search",),
    ("mining.itemsets", "mining.rules", "mining.proposals"),
    ("mining.saved",),
    ("mining.library", "mining.spark"),
    ("mining.analysis",),
    ("mining.settings", "mining.fitting", "mining.study"),
    ("mining.export",),
    ("mining",),
    ("mining.cli", "mining.__main__"),
    ("components",),
    ("pages", "app"),
]
RANKS = {name: rank for rank, names in enumerate(LAYERS) for name in names}
SOURCES = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): path
    for path in [
        ROOT / "app.py",
        *(one for top in ("mining", "components", "pages") for one in (ROOT / top).rglob("*.py")),
    ]
}


def rank(module):
    return RANKS[max((name for name in RANKS if f"{module}.".startswith(f"{name}.")), key=len)]


def imports(module):
    """All that it names, also inside functions and for type checkers."""
    for node in ast.walk(ast.parse(SOURCES[module].read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            for alias in node.names:
                yield name if (name := f"{node.module}.{alias.name}") in SOURCES else node.module


GRAPH = {module: set(imports(module)) & SOURCES.keys() for module in SOURCES}


def test_no_module_imports_from_a_later_layer():
    assert [
        (module, name) for module, names in GRAPH.items() for name in names if rank(name) > rank(module)
    ] == []


@pytest.mark.parametrize("depth", [2, 9], ids=["packages", "modules"])
def test_imports_make_no_circle(depth):
    graph = {}
    for module, names in GRAPH.items():
        own, *others = (".".join(name.split(".")[:depth]) for name in (module, *names))
        graph.setdefault(own, set()).update(set(others) - {own})
    assert len(list(TopologicalSorter(graph).static_order())) == len(graph)


def test_the_engine_has_few_loose_modules():
    assert len(list(ROOT.glob("mining/*.py"))) <= 14


@pytest.mark.parametrize(
    ("folder", "libraries", "allowed"),
    [
        ("pages", ("numpy", "numba", "scipy", "networkx"), set()),
        ("mining", ("streamlit",), {"mining.cli.serve"}),
        (("components", "pages", "app"), ("streamlit.runtime", "streamlit.web"), {"components.internals"}),
    ],
    ids=["pages compute nothing", "the engine needs no browser", "Streamlit's insides are in one place"],
)
def test_libraries_stay_where_they_belong(folder, libraries, allowed):
    users = {
        module
        for module in SOURCES
        if module.startswith(folder) and any(name.startswith(libraries) for name in imports(module))
    }
    assert users == allowed
