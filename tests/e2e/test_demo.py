"""The demo tells its story in two screens, and leaves a journal to explore."""

import shlex
from itertools import pairwise
from pathlib import Path

from tests.manual import PAGES, blocks
from tests.program import invoke
from tests.site import backlog


def test_the_demo_tells_its_story(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("sys.argv", ["onbase-sync"])

    demo = invoke("demo").ok()

    lines = demo.lines
    assert len(lines) <= 100
    assert max(map(len, lines)) <= 100
    silent = [a for a, b in pairwise(lines) if a.startswith("$") and not b.startswith("  ")]
    assert silent == []

    [excerpt] = blocks(PAGES["README.md"], "text")
    assert excerpt in demo.stdout
    assert "1003 7000001A CLAIM SECURED FLAG N Y" in [" ".join(line.split()) for line in lines]
    assert any(line.startswith("  Error: the brake stops this run") for line in lines)
    assert "  Leaving out claim 05000007B, which is under a legal hold." in lines
    assert "  Healthy. Nothing is stuck." in lines
    assert "Trigger type: CLAIM NUMBER" in Path("onbase-sync-demo/demo.log").read_text("utf-8")

    suggested = [shlex.split(line)[1:] for line in lines if line.startswith("onbase-sync ")]
    codes = {words[0]: invoke(*words).exit_code for words in suggested if words[0] != "console"}
    assert codes == {"history": 0, "report": 0, "rules": 0}


def test_a_second_demo_takes_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("onbase-sync-demo").mkdir()

    invoke("demo").ok()

    assert [journal.parent.name for journal in Path().glob("*/journal.db")] == [
        "onbase-sync-demo-2"
    ]


def test_the_demo_ignores_a_sites_settings(start_site, tmp_path, monkeypatch):
    site = start_site(backlog(records=1))
    monkeypatch.setenv("ONBASE_SYNC_IMAGING__URL", site.settings["imaging"]["url"])
    monkeypatch.setenv("ONBASE_SYNC_JOURNAL__URL", str(site.journal))

    invoke("demo", "--dir", tmp_path / "demo").ok()

    assert (site.requests, site.journal.exists()) == ([], False)
