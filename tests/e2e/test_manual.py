"""The manual's commands and settings are ones that the product takes."""

import json
import re
import shlex
from pathlib import Path

import pytest

import bootstrap
from adapters.cli.app import _program
from adapters.cli.session import Session
from adapters.sandbox.backlog import load
from adapters.settings.sections import SECTIONS, Auth
from adapters.settings.settings import Settings
from adapters.settings.sources import read_tables
from domain.catalogue import EVENTS

ROOT = Path(bootstrap.__file__).parent
PAGES = {page: page.read_text("utf-8") for page in (ROOT / "README.md", *ROOT.glob("docs/*.md"))}
MANUAL = "\n".join(PAGES.values())


def blocks(language):
    return re.findall(rf"^```{language}\n(.*?)^```", MANUAL, re.DOTALL | re.MULTILINE)


@pytest.mark.parametrize(
    "command",
    sorted(
        set(
            re.findall(
                r"(?:^|`|bin/)onbase-sync ([a-z]+[^`>\n]*)",
                "\n".join(PAGES.values()).replace("# onbase-sync", ""),
                re.MULTILINE,
            )
        )
    ),
)
def test_a_command_parses(command):
    name, *arguments = shlex.split(command)
    context = _program().commands[name].make_context(name, arguments, obj=Session("", None, None))
    assert context.args == []


@pytest.mark.parametrize("text", sorted(blocks("toml")))
def test_settings_examples_have_only_known_keys(tmp_path, text):
    (tmp_path / "s.toml").write_text(text)
    settings = Settings(tmp_path / "s.toml")
    assert all(settings.has(SECTIONS[name]) for name in read_tables(tmp_path / "s.toml"))


def test_every_setting_and_event_is_described():
    keys = {key for section in (*SECTIONS.values(), Auth) for key in section.model_fields}
    page = PAGES[ROOT / "docs" / "settings.md"]
    assert [name for name in keys if name not in page] == []
    page = PAGES[ROOT / "docs" / "journal.md"]
    assert [topic for topic in EVENTS if f".{topic.partition('.')[2]}`" not in page] == []


def test_the_example_backlog_loads(tmp_path):
    [text] = blocks("json")
    (tmp_path / "b.json").write_text(text)
    assert vars(load(tmp_path / "b.json")) == json.loads(text)


def test_links_lead_somewhere():
    for page, text in PAGES.items():
        for target, anchor in re.findall(r"]\(([^)#]*)(?:#([^)]+))?\)", text):
            if target.startswith("https://"):
                continue
            file = page.parent / target if target else page
            assert file.exists(), (page, target)
            if anchor:
                headings = re.findall(r"^#+ (.+)", file.read_text("utf-8"), re.MULTILINE)
                assert anchor in [h.lower().replace("'", "").replace(" ", "-") for h in headings]
