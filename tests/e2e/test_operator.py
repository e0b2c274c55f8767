"""check, dry runs, and the commands that mend."""

import stat
import sys

import pytest

from adapters.sandbox.server import Response
from tests.program import invoke
from tests.site import backlog, is_listing


def files(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir() if file.name != "site.toml"}


@pytest.mark.parametrize("command", ["check", "keywords --dry-run", "retention --dry-run"])
@pytest.mark.parametrize("has_run", [False, True])
def test_no_write_anywhere(start_site, tmp_path, journal, command, has_run):
    site = start_site(backlog(records=3, claims=3), journal)
    if has_run:
        site.run("keywords", "--limit", 1).ok()
    before, history = files(tmp_path), site.run("history")
    site.requests.clear()

    site.run(*command.split()).ok()

    harmless_posts = ("/token", "/documents/queries", "/disconnect")
    requests = [r for r in site.requests if not r.path.endswith(harmless_posts)]
    assert requests and all(map(is_listing, requests))  # noqa: PT018
    assert files(tmp_path) == before
    assert site.run("history") == history
    assert has_run or "no journal" in history.error


def test_check_has_a_line_for_each_dependency(start_site):
    lines = start_site(backlog(records=2, claims=1)).run("check").ok().lines
    assert [line[:5].strip() + " " + line[5:].partition(":")[0] for line in lines] == [
        "ok settings",
        "ok journal",
        *(f"ok keywords {name}" for name in ("settings", "OnBase", "WSDL", "Imaging")),
        *(f"note keywords {name}" for name in ("fields", "fields", "clear", "mark")),
        *(f"ok retention {name}" for name in ("settings", "OnBase", "WSDL", "Imaging", "fields")),
        "note retention mark",
        "ok retention batches",
        "note legal holds",
        "ok retention run",
        "ok readback",
    ]


def test_check_gives_each_failure_its_remedy_and_goes_on(start_site):
    site = start_site(backlog(records=1))
    site.settings["journal"]["url"] = "nowhere/journal.db"
    site.settings["keywords"]["custom_queries"] = "POLICY|Policy Query"
    del site.settings["retention"]["audit_user"], site.settings["readback"]
    site.answer("OnBase", Response(401))

    failures = [
        line for line in site.run("check").failed("5 checks").lines if line.startswith("FAIL")
    ]

    remedies = ["Create it", "[keywords.auth]", "[keywords.auth]", "custom_queries", "audit_user"]
    assert [remedy in line for remedy, line in zip(remedies, failures, strict=True)] == [True] * 5


def test_a_dry_run_fails_where_the_run_would(start_site):
    contents = backlog(records=3)
    contents.records[1]["OnBaseKeyword"] = None
    site = start_site(contents)

    assert site.run("keywords", "--dry-run").failed("record 2").stdout.count("Would ask") == 1
    assert site.run("keywords", "--dry-run", "--keep-going").stdout.count("Would ask") == 2


@pytest.mark.parametrize(
    ("arguments", "cause", "exit_code"),
    [
        (["dismiss", 1], "--reason", 1),
        (["dismiss", 1, "--reason", " "], "must say why", 1),
        (["dismiss", 1, "--reason", "..."], "must say why", 1),
        (["dismiss", 1, "--reason", "Why"], "already finished", 5),
        (["resolve", "b", "--reason", "Why"], "either --archived", 1),
        (["resolve", "b", "--archived", 1, "--not-archived", "--reason", "Why"], "either", 1),
        (["resolve", "b", "--archived", 0, "--reason", "Why"], "--archived", 1),
        (["resolve", "b", "--not-archived", "--reason", "Why"], "not in the journal", 5),
        (["history", "--since", "03/01/2026"], "not a date", 1),
        (["history", "--key", " "], "blank", 1),
        (["replay", "--set", "keywords.sleep_ms=1"], "bear on decisions", 1),
        (["replay", "--set", "keywords.count_documents=maybe"], "true or false", 1),
        (["verify", "--seal", "abc"], "64 hex digits", 1),
    ],
)
def test_a_mistaken_command_changes_nothing(start_site, tmp_path, arguments, cause, exit_code):
    site = start_site(backlog(records=1))
    site.run("keywords").ok()
    before = files(tmp_path)

    site.run(*arguments).failed(cause, exit_code)

    assert files(tmp_path) == before


def test_the_settings_file_can_be_named_by_a_variable(start_site, monkeypatch):
    site = start_site(backlog(records=1))
    invoke("keywords").failed("--config or ONBASE_SYNC_CONFIG")
    monkeypatch.setenv("ONBASE_SYNC_CONFIG", str(site.settings_file))
    invoke("keywords").ok()
    assert site.imaging.marks == [1]


def test_tracebacks_need_verbose():
    assert "Traceback" not in invoke("status").stderr
    assert "Traceback" in invoke("status", "--verbose").stderr


def test_a_database_password_is_never_shown():
    for url in (
        "postgresql://me:hunter2@127.0.0.1:1/db",
        "postgresql://me:hunter2@x@127.0.0.1:1/db",
        "postgresql://me:hunter2%zz@/db",
    ):
        outcome = invoke("status", "--verbose", "--journal", url)
        assert (outcome.exit_code, "hunter2" in outcome.stderr) == (5, False)


@pytest.mark.skipif(sys.platform == "win32", reason="POSIX permissions")
def test_the_journal_and_its_exports_are_the_owners_alone(start_site, tmp_path):
    site = start_site(backlog(records=1))
    site.run("keywords").ok()
    site.run("export", "--output", tmp_path / "journal.xlsx").ok()
    assert {stat.S_IMODE(file.stat().st_mode) for file in tmp_path.glob("journal*")} == {0o600}


def test_a_service_with_wrong_settings_ends_at_once(world):
    world.settings["journal"]["url"] = "nowhere/journal.db"
    world.run("keywords", "--every", "60s").failed("does not exist")
