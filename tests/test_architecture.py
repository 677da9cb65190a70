import ast
import re
import subprocess
import sys
from pathlib import Path

import pytest

import lmkb

SOURCE = Path(lmkb.__file__).parent
LAYERS = [
    "core",
    "text",
    "store",
    "alignment",
    "schemas",
    "formats",
    "corrections",
    "conflicts",
    "models",
    "methods",
    "translation",
    "crawler",
    "measure",
    "verification",
    "consolidation",
    "induction",
    "scoring",
    "sparql",
    "answering",
    "reports",
    "web",
    "assistant",
    "studies",
    "jobs",
    "testing",
    "cli",
]
HEAVY = {
    "openai",
    "anthropic",
    "numpy",
    "matplotlib",
    "xllamacpp",
    "onnxruntime",
    "asyncio",
    "distributed",
}


def imported_by(path):
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, f"{path} has a relative import"
            yield node.module


def test_every_package_has_its_layer():
    assert {path.parent.name for path in SOURCE.glob("*/__init__.py")} == set(LAYERS)


@pytest.mark.parametrize("layer", LAYERS[:-1])
def test_imports_point_to_earlier_layers(layer):
    allowed = {f"lmkb.{name}" for name in LAYERS[: LAYERS.index(layer) + 1]}
    for path in (SOURCE / layer).rglob("*.py"):
        packages = {".".join(name.split(".")[:2]) for name in imported_by(path)}
        assert {name for name in packages if name.startswith("lmkb")} <= allowed, path


def test_only_the_store_touches_a_runs_database():
    outside = [path for path in SOURCE.rglob("*.py") if SOURCE / "store" not in path.parents]
    touching = [path for path in outside if re.search(r"run\.db\.", path.read_text("utf-8"))]
    assert touching == []


def test_help_imports_nothing_heavy():
    script = "import sys, lmkb.cli.app as app; app.run(['--help']); print(*sys.modules)"
    output = subprocess.check_output([sys.executable, "-c", script], text=True)
    assert "crawl" in output
    assert not HEAVY & set(output.splitlines()[-1].split())


def test_every_class_and_public_function_says_what_it_is():
    silent = [
        f"{path.relative_to(SOURCE)}: {node.name}"
        for path in SOURCE.rglob("*.py")
        for node in ast.parse(path.read_text("utf-8")).body
        if isinstance(node, ast.ClassDef | ast.FunctionDef | ast.AsyncFunctionDef)
        and (isinstance(node, ast.ClassDef) or not node.name.startswith("_"))
        and not ast.get_docstring(node)
    ]
    assert silent == []


def test_every_insert_names_its_columns():
    positional = re.compile(r"INTO [\w{}.]+\s+(VALUES|SELECT)")
    files = [*SOURCE.rglob("*.py"), *SOURCE.rglob("*.sql")]
    assert [path for path in files if positional.search(path.read_text("utf-8"))] == []
