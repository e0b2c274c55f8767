"""A replay holds events to their runs, and serves a what-if."""

import pytest

from tests.doctor import sql
from tests.world import change, due


@pytest.fixture
def night(world):
    world.queue(change(1), change(2, dtg="LEGAL"))
    world.imaging.claims = due("1B", "2B")
    world.settings["retention"]["batch_size"] = 1
    world.run("keywords").failed("record 2")
    world.run("dismiss", 2, "--reason", "Why").ok()
    world.run("retention", "--date", "2026-03-01", "--approve", 2).ok()
    world.read("replay").ok()
    return world


@pytest.mark.parametrize(
    ("topic", "old", "new", "objection"),
    [
        ("Run.Finished", '"sent":1', '"sent":2', "its events count 1 attempted"),
        ("Run.Finished", '"failed":1,', "", "its events count"),
        ("Run.Finished", '"exit_code":5', '"exit_code":0', "does not exit 0"),
        ("Run.Finished", '"job":"dismiss"', '"job":"resolve"', "it started as dismiss"),
        ("Run.%", '"job":"retention"', '"job":"dismiss"', "no dismiss run does that"),
        ("KeywordSync.Dismissed", "night_operator", "jane", "night_operator's, not jane's"),
        ("RetentionDate.Approved", "night_operator", "jane", "not jane's"),
        ("Run.Started", '"count_documents":true', '"count_documents":false', "count_documents"),
        ("Run.Started", "Claims Query", "Other Query", "keywords.custom_queries"),
        ("Run.Started", '"asynchronous":false', '"asynchronous":true', "keywords.asynchronous"),
        ("Run.Started", "retention_job", "someone", "retention.audit_user"),
        ("Run.Started", '"batch_size":1', '"batch_size":2', "retention.batch_size"),
        ("Run.Started", "2026-03-01", "2026-02-01", "setting date"),
        ("RetentionBatch.%", '"run":"', '"run":"no-', "never started, or had finished"),
        ("RetentionBatch.Archived", "5003", "5002", "document 5002 is that of batch"),
    ],
)
def test_a_contradiction_shows_whatever_the_seals_say(night, topic, old, new, objection):
    edit = f"UPDATE stored_events SET state = CAST(replace(state, '{old}', '{new}') AS BLOB)"
    sql(night.journal, f"{edit} WHERE topic LIKE '{topic}'")

    assert objection in night.read("replay").failed("differs", exit_code=4).stdout


def test_a_what_if_is_no_error_and_names_what_to_resend(night):
    what_if = ("replay", "--set", "keywords.custom_queries=CLAIMS|Right Query")
    outcome = night.read(*what_if)
    assert (outcome.exit_code, outcome.stderr) == (4, "")
    assert outcome.lines[-1] == "With those settings, 1 record would have gone otherwise."

    difference, summary = night.read(*what_if, "--json").objects
    assert (difference["record"], summary["summary"]["differing"]) == (1, 1)
    night.settings["keywords"]["custom_queries"] = "CLAIMS|Right Query"
    night.run("resend", "--run", difference["run"], "--reason", "Wrong query").ok()
    assert [call.custom_query for call in night.instructions] == ["Claims Query", "Right Query"]


def test_dates_narrow_what_is_replayed(night):
    night.clock.skipped_s += 86_400 * 2
    tomorrow = night.clock.now().date()
    night.queue(change(3))
    night.run("keywords").ok()
    what_if = ("replay", "--json", "--set", "keywords.custom_queries=CLAIMS|Right Query")

    def records(*dates):
        return [row["record"] for row in night.read(*what_if, *dates).objects[:-1]]

    assert (records(), records("--since", tomorrow), records("--until", "2020-01-01")) == (
        [1, 3],
        [3],
        [],
    )
