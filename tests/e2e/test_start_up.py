"""The commands that run every minute import only the parts of the program that they use."""

import re

import pytest

from tests.site import backlog

NEEDED_BY_NEITHER = {
    "adapters.wiring.audit",
    "adapters.wiring.operations",
    "adapters.wiring.readback",
    "adapters.wiring.retention",
    "application.audit.export",
    "application.retention.run",
    "flask",
    "xlsxwriter",
}


@pytest.mark.parametrize(
    ("command", "also_unused"),
    [("keywords", set()), ("status", {"application.keywords.run", "httpcore", "zeep"})],
)
def test_a_command_imports_no_other_part(start_site, monkeypatch, command, also_unused):
    site = start_site(backlog(records=1))
    site.run("keywords").ok()
    monkeypatch.setenv("PYTHONPROFILEIMPORTTIME", "1")

    process = site.spawn(command)
    _, stderr = process.communicate()

    imported = set(re.findall(r"\| +([\w.]+)$", stderr, re.MULTILINE))
    assert process.returncode == 0
    assert "adapters.wiring.journal" in imported
    assert imported & (NEEDED_BY_NEITHER | also_unused) == set()
