"""demo, and the sandbox's input."""

import json
import shlex

import pytest

from adapters.sandbox.backlog import generate, load
from tests.program import invoke
from tests.site import backlog, listed


def test_the_demo_leaves_a_journal_on_which_its_suggestions_work(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("sys.argv", ["onbase-sync"])

    lines = invoke("demo").ok().lines

    assert ["1004", "7000001A", "CLAIM", "SECURED", "FLAG", "N", "Y"] in map(str.split, lines)
    findings = [line for line in lines if line.startswith(("  Warning: Record", "  Record 3 ("))]
    assert "lost the call: CLAIM SECURED FLAG" in findings[0]
    assert "applied the call: CLAIM SECURED FLAG" in findings[1]
    assert any(line.startswith("  Error: the brake stops this run") for line in lines)
    assert "  Leaving out claim 05000007B, which is under a legal hold." in lines
    commands = [shlex.split(line)[1:] for line in lines if line.startswith("onbase-sync ")]
    codes = {
        command[0]: invoke(*command).exit_code for command in commands if command[0] != "console"
    }
    assert codes == {"history": 0, "replay": 4, "verify": 0, "export": 0, "report": 0, "rules": 0}
    assert "onbase-sync-demo-2" in invoke("demo").ok().stdout


def test_the_demo_ignores_a_sites_settings(start_site, tmp_path, monkeypatch):
    site = start_site(backlog(records=1))
    monkeypatch.setenv("ONBASE_SYNC_IMAGING__URL", site.settings["imaging"]["url"])
    monkeypatch.setenv("ONBASE_SYNC_JOURNAL__URL", str(site.journal))

    invoke("demo", "--dir", tmp_path / "demo").ok()

    assert (site.requests, site.journal.exists()) == ([], False)


def test_a_seed_gives_one_backlog():
    assert generate(40, 5, seed=3) == generate(40, 5, seed=3) != generate(40, 5, seed=4)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_users_backlog_is_served(start_site, tmp_path, encoding):
    file = tmp_path / "mine.json"
    file.write_text(json.dumps([listed(7, NewValue="García")], ensure_ascii=False), encoding)
    site = start_site(load(file))

    site.run("keywords").ok()

    assert [keywords["ADJUSTER"] for keywords in site.documents().values()] == ["GARCÍA"] * 2


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[{", "line 1"),
        ('{"record": []}', '"record"'),
        ('[{"Id": 1}, {}]', "entry 2"),
        ("7", "must hold"),
    ],
)
def test_a_bad_backlog_is_named(tmp_path, text, cause):
    (tmp_path / "mine.json").write_text(text)
    invoke("sandbox", "--dir", tmp_path, "--backlog", tmp_path / "mine.json").failed(cause)


def test_the_sandbox_leaves_someone_elses_settings_alone(tmp_path):
    (tmp_path / "settings.toml").write_text("# production")
    invoke("sandbox", "--dir", tmp_path).failed("left alone")
    assert (tmp_path / "settings.toml").read_text() == "# production"
