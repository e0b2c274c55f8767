"""The manual agrees with the product: its names, alerts, settings and links are the real ones."""

import ast
import json
import re
import shlex
from pathlib import Path

import pytest

import bootstrap
from adapters.cli.app import _program
from adapters.cli.session import Session
from adapters.rulebook import read_rules
from adapters.sandbox.backlog import load
from adapters.settings.sections import SECTIONS, Auth
from adapters.settings.settings import Settings
from adapters.settings.sources import read_tables
from application.errors import ExitCode, SyncError
from domain.catalogue import EVENTS
from domain.journal.standing import Cause
from tests.manual import PAGES, ROOT, blocks, sections

MANUAL = "\n".join(text for name, text in PAGES.items() if name != "CHANGELOG.md")
RUNBOOK = sections("docs/runbook.md")
SOURCES = [
    file.read_text("utf-8")
    for layer in ("adapters", "application", "domain")
    for file in Path(bootstrap.__file__).with_name(layer).rglob("*.py")
]


def subclasses(base):
    for subclass in base.__subclasses__():
        yield subclass
        yield from subclasses(subclass)


@pytest.fixture(scope="module")
def messages():
    """Every piece of literal text in the source."""
    nodes = (node for source in SOURCES for node in ast.walk(ast.parse(source)))
    return "\n".join(str(node.value) for node in nodes if isinstance(node, ast.Constant))


@pytest.mark.parametrize(
    "command",
    sorted(set(re.findall(r"(?:^ *|`|bin/)onbase-sync ([a-z]+[^`>\n]*)", MANUAL, re.MULTILINE))),
)
def test_a_command_parses(command):
    name, *arguments = shlex.split(command)
    context = _program().commands[name].make_context(name, arguments, obj=Session("", None, None))
    assert context.args == []


def test_every_command_is_named():
    named = set(re.findall(r"(?:`|onbase-sync )([a-z-]+)", MANUAL))
    assert set(_program().commands) - named == set()


def test_the_runbook_has_every_alert_under_its_level():
    causes = [cause for kind in subclasses(Cause) for cause in kind]
    for heading, needs_person in (("Critical alerts", True), ("Warnings", False)):
        rows = re.findall(r"^\| ([^|]+) \| `([a-z-]+)` \|", RUNBOOK[heading], re.MULTILINE)
        real = [(c.sentence, c.value) for c in causes if c.needs_person is needs_person]
        assert sorted(rows) == sorted(real)


def test_the_runbook_quotes_real_messages(messages):
    first_cells = re.findall(r"^\| (`[^|]+) \|", PAGES["docs/runbook.md"], re.MULTILINE)
    quotations = re.findall("`([^`]+)`", " ".join(first_cells))
    assert quotations
    assert [text for text in quotations if text not in messages] == []


def test_every_exit_code_and_error_code_is_described(messages):
    assert [code for code in ExitCode if f"| {code.value} |" not in RUNBOOK["Exit codes"]] == []

    rows = re.findall(r"^\|.*", sections("docs/monitoring.md")["Logs"], re.MULTILINE)
    described = set(re.findall("`([a-z-]+)`", " ".join(rows)))
    of_errors = {error.code for error in subclasses(SyncError)}
    of_lines = re.findall(r'ErrorLine\(.*?, "([a-z-]+)"[,)]', "\n".join(SOURCES))
    assert {*of_errors, *of_lines} - described == set()
    assert [code for code in described if code not in messages] == []


@pytest.mark.parametrize("text", sorted(blocks(MANUAL, "toml")))
def test_settings_examples_have_only_known_keys(tmp_path, text):
    (tmp_path / "s.toml").write_text(text)
    settings = Settings(tmp_path / "s.toml")
    assert all(settings.has(SECTIONS[name]) for name in read_tables(tmp_path / "s.toml"))


def test_every_setting_and_event_is_described():
    keys = {key for section in (*SECTIONS.values(), Auth) for key in section.model_fields}
    assert [name for name in keys if name not in PAGES["docs/settings.md"]] == []

    page = PAGES["docs/journal.md"]
    assert [topic for topic in EVENTS if f".{topic.partition('.')[2]}`" not in page] == []


def test_every_rule_that_is_cited_exists():
    cited = set(re.findall(r"\b(?:BR-[A-Z0-9]+|INF|DEP|OPS|AUD)-\d{3}\b", MANUAL))
    assert cited - {rule.id for rule in read_rules(bootstrap.FEATURES)} == set()


def test_the_example_backlog_loads(tmp_path):
    [text] = blocks(PAGES["docs/sandbox.md"], "json")
    (tmp_path / "b.json").write_text(text)
    assert vars(load(tmp_path / "b.json")) == json.loads(text)


@pytest.mark.parametrize("name", PAGES)
def test_links_lead_somewhere(name):
    page = ROOT / name
    for target, anchor in re.findall(r"]\((?!https://)([^)#]*)(?:#([^)]+))?\)", PAGES[name]):
        file = page.parent / target if target else page
        assert file.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.+)", file.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]


def test_the_readme_leads_to_every_page():
    assert [name for name in PAGES if f"]({name})" not in PAGES["README.md"]] == ["README.md"]


def test_the_source_names_only_pages_that_exist():
    assert set(re.findall(r"docs/[\w-]+\.md", "\n".join(SOURCES))) - set(PAGES) == set()
