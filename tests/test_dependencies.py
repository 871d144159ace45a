"""What the product imports is what `pyproject.toml` declares."""

import ast
import sys
import tomllib
from importlib.metadata import packages_distributions

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tests.harness import ROOT

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
LINES = [
    *PROJECT["dependencies"],
    *(line for extra in PROJECT["optional-dependencies"].values() for line in extra),
]
DECLARED = {canonicalize_name(wanted.name): wanted.specifier for wanted in map(Requirement, LINES)}
OWN = ("mining", "components", "pages", "data")


def imported():
    for file in [ROOT / "app.py", *(file for folder in OWN for file in (ROOT / folder).rglob("*.py"))]:
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.Import):
                yield from (alias.name.partition(".")[0] for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and not node.level:
                yield node.module.partition(".")[0]


def test_every_imported_package_is_declared():
    providers = packages_distributions()
    packages = set(imported()) - sys.stdlib_module_names - {*OWN, "app"}
    undeclared = [
        name for name in packages if not DECLARED.keys() & map(canonicalize_name, providers.get(name, [name]))
    ]
    assert undeclared == []


def test_libraries_whose_private_parts_are_used_have_an_upper_bound():
    for name in ("numba", "pyspark", "python-pptx", "streamlit"):
        assert "<" in {bound.operator for bound in DECLARED[name]}, name
