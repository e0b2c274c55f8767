import ast
import sys
from pathlib import Path

import domain


def test_the_domain_imports_only_the_standard_library_and_eventsourcing_domain():
    """import-linter can only forbid names; this allows them."""
    imported = set()
    for file in Path(domain.__file__).parent.rglob("*.py"):
        for node in ast.walk(ast.parse(file.read_text("utf-8"))):
            if isinstance(node, ast.Import):
                imported |= {alias.name for alias in node.names}
            elif isinstance(node, ast.ImportFrom):
                imported.add(node.module)

    allowed = {"domain", *sys.stdlib_module_names}
    assert {name for name in imported if name.split(".")[0] not in allowed} == {
        "eventsourcing.domain"
    }
