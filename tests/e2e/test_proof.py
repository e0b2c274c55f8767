"""Read-back ends only in proof: the cases in which it once ended silently, or in a false alarm."""

import shlex
from dataclasses import replace
from datetime import timedelta
from unittest.mock import patch

import pytest
from openpyxl import load_workbook

from application.keywords.resend import Resend
from domain.journal.run import Job
from tests import fakes
from tests.fake_documents import findings, read_back_settings
from tests.world import change

FLAG, POLICY_FLAG = "CLAIM SECURED FLAG", "POLICY SECURED FLAG"
DAY_S = timedelta(days=1).total_seconds()


@pytest.fixture(autouse=True)
def _reads_back(world):
    world.settings["readback"] = read_back_settings(world.folder)
    yield
    world.read("replay").ok()


def record(record_id, keyword, old, new, documents=2, dtg="CLAIMS", **keys):
    return replace(change(record_id, keyword, new, documents, dtg, **keys), prior_value=old)


def securing(record_id, **options):
    return record(record_id, FLAG, "", "R", **options)


def renumbering(record_id, old, new, **options):
    return record(record_id, "CLAIM NUMBER", old, new, claim=old, **options)


def send(world, *records, lost=()):
    for key in lost:
        world.documents.lose(key, lost.count(key))
    world.queue(*records)
    world.run("keywords").ok()


def confirm(world, *options):
    return world.run("confirm", *options).exit_code


def problem(world):
    [only] = [each for each in world.status()["stuck"] if each["kind"] == "record"]
    return only


def do_as_status_says(world):
    """Runs the first command of the only problem."""
    _, *arguments = shlex.split(problem(world)["commands"][0].partition(" --journal")[0])
    return world.run(*(word.replace("...", "As status said") for word in arguments))


def assert_all_is_settled(world):
    assert confirm(world) == 0
    assert world.status()["level"] == "ok"


# Once wrong and silent


def test_a_policys_lost_securing_is_not_explained_by_another_policys_claim(world):
    world.documents.add(2, {POLICY_FLAG: "N"}, claim="C1", policy="P1")
    world.documents.add(2, {POLICY_FLAG: "Y"}, claim="C9", policy="P9")
    cleared = record(2, POLICY_FLAG, "S", "", claim="C9", policy="P9")
    send(world, record(1, POLICY_FLAG, "", "S", policy="P1"), cleared, lost=["P1"])

    assert confirm(world, "--repair") == 0

    assert world.documents.shown("P1", POLICY_FLAG) == ["Y", "Y"]
    assert world.documents.shown("P9", POLICY_FLAG) == ["N", "N"]
    assert_all_is_settled(world)


@pytest.mark.parametrize("obstacle", ["refused", "hidden", "too many", "failing"])
def test_a_lost_call_that_could_not_be_read_is_read_again(world, obstacle):
    documents = world.documents
    documents.add(2, {FLAG: "Y"}, claim="C1")
    documents.add(1, {FLAG: "N"}, claim="C1")
    send(
        world,
        securing(1, claim="C1", documents=3),
        securing(2, claim="C2", documents=1),
        lost=["C1"],
    )
    with patch.dict(world.settings["readback"]):
        if obstacle == "too many":
            world.settings["readback"]["max_documents"] = 1
        elif obstacle == "failing":
            world.faults.add("before read", fakes.bare_500, "C1", times=6)
        else:
            getattr(documents, obstacle).add("C1")
        assert (confirm(world), confirm(world)) == (5, 5)
        assert (problem(world)["level"], findings(world, 2)) == ("warning", ["Confirmed"])
    documents.hidden.clear()
    documents.refused.clear()
    world.clock.skipped_s += 30 * DAY_S

    assert confirm(world, "--repair") == 0

    assert confirm(world) == 0
    assert findings(world, 1) == ["Unknown", "Lost", "SentAgain", "Confirmed"]


@pytest.mark.parametrize("is_first_confirm", [False, True])
def test_a_clock_eight_days_ahead_loses_no_call(world, is_first_confirm):
    if not is_first_confirm:
        send(world)
        confirm(world)
    send(world, securing(1, claim="C1"), lost=["C1"])
    world.clock.error_s = 8 * DAY_S
    confirm(world)
    world.clock.error_s = 0

    assert confirm(world) == 4
    assert findings(world, 1) == ["Lost"]


def test_a_lost_call_on_a_stale_document_stays_a_problem_until_it_is_resent(world):
    world.documents.add(2, {"ADJUSTER": "STALE"}, claim="C1")
    send(world, change(1, claim="C1"), lost=["C1"])

    assert (confirm(world, "--repair"), confirm(world, "--repair")) == (4, 4)
    assert (problem(world)["level"], len(world.instructions)) == ("critical", 1)

    do_as_status_says(world).ok()
    assert_all_is_settled(world)
    assert world.documents.shown("C1", "ADJUSTER") == ["OKAFOR"] * 2


def test_a_list_that_the_server_cuts_short_does_not_confirm_a_securing(world):
    send(world, securing(1, claim="C1", documents=5))
    world.documents.most_results = 3

    outcome = world.run("confirm").failed("could not be read")

    assert "Imaging counted 5 documents" in outcome.stdout
    world.documents.most_results = None
    assert_all_is_settled(world)


def test_a_call_that_was_seen_lost_does_not_close_unseen_after_its_repair(world):
    world.settings["keywords"]["count_documents"] = False
    send(world, securing(1, claim="C1"), lost=["C1", "C1"])
    confirm(world, "--repair")
    world.documents.hidden.add("C1")

    assert confirm(world) == 5
    assert findings(world, 1) == ["Lost", "SentAgain", "Unknown"]


# A repair once did harm


@pytest.mark.parametrize("is_lost", [False, True])
@pytest.mark.parametrize("is_read_first", [False, True])
def test_a_call_that_imaging_has_corrected_is_never_repaired_or_confirmed(
    world, is_lost, is_read_first
):
    world.documents.lose("C1", int(is_lost))
    world.faults.add("before mark", fakes.refuse("Imaging"), 1, times=1)
    world.queue(change(1, claim="C1"))
    world.run("keywords")
    if is_read_first and is_lost:
        confirm(world)
    world.queue(change(1, claim="C2"))
    world.run("keywords")

    confirm(world, "--repair")
    world.run("dismiss", 1, "--reason", "C1 was put right by hand").ok()
    world.run("keywords").ok()
    confirm(world, "--repair")

    assert [call.key.value for call in world.instructions] == ["C1", "C2"]
    assert findings(world, 1).count("Confirmed") == findings(world, 1).count("Corrected") == 1
    assert_all_is_settled(world)


def test_a_lost_call_that_imaging_asks_for_again_is_repaired(world):
    world.documents.lose("C1")
    world.faults.add("before mark", fakes.refuse("Imaging"), 1, times=2)
    for claim in ("C1", "C2", "C1"):
        world.queue(change(1, claim=claim))
        world.run("keywords")
        confirm(world, "--repair")

    assert world.documents.shown("C1", "ADJUSTER") == ["OKAFOR"] * 2


def test_a_renumbering_is_not_repeated_on_the_claim_that_took_its_number(world):
    send(world, renumbering(1, "C1", "C2"))
    newcomers = world.documents.add(2, claim="C1")

    assert confirm(world, "--repair") == 4

    assert world.documents.of("C1") == newcomers
    assert "resend" not in " ".join(problem(world)["commands"])
    world.run("waive", 1, "--reason", "Those are a new claim's").ok()
    assert_all_is_settled(world)


def test_a_repair_does_not_overwrite_a_newer_value_on_a_document_of_two_claims(world):
    world.documents.add(1, {"ADJUSTER": "LEE"}, claim="C1")
    [shared] = world.documents.add(1, {"ADJUSTER": "LEE"}, claim=["C1", "C2"])
    send(world, change(1, claim="C1"), change(2, to="Patel", claim="C2"), lost=["C1"])

    assert confirm(world, "--repair") == 4

    assert shared["ADJUSTER"] == ["PATEL"]
    do_as_status_says(world).ok()
    assert world.documents.shown("C1", "ADJUSTER") == ["OKAFOR", "PATEL"]
    assert_all_is_settled(world)


def test_a_repair_does_not_undo_a_newer_record_that_was_set_by_hand(world):
    send(world, change(1, claim="C1"))
    world.queue(record(2, "ADJUSTER", "Okafor", "Lee", dtg="UNMAPPED", claim="C1"))
    world.run("keywords").failed("custom_queries")
    world.documents.set_by_hand("C1", "ADJUSTER", "LEE")
    world.run("dismiss", 2, "--reason", "Set by hand").ok()
    world.run("keywords").ok()

    assert confirm(world, "--repair") == 4
    assert len(world.instructions) == 1


def test_a_newer_call_that_leaves_just_before_the_repair_is_not_undone(world):
    send(world, change(1, claim="C1"), lost=["C1"])
    world.queue(change(2, to="Patel", claim="C1"))
    repair = Resend.repair

    def after_the_keyword_job(*arguments):
        world.run("keywords").ok()
        return repair(*arguments)

    with patch.object(Resend, "repair", after_the_keyword_job):
        confirm(world, "--repair")

    assert [call.value for call in world.instructions] == ["OKAFOR", "PATEL"]
    assert_all_is_settled(world)


def test_an_edit_that_is_made_during_a_long_reading_is_not_overwritten(world):
    send(world, change(1, claim="C1"), change(2, claim="C2"), lost=["C1"])
    world.faults.add(
        "before read", lambda: world.documents.set_by_hand("C1", "ADJUSTER", "ROE"), "C2"
    )

    assert confirm(world, "--repair") == 4
    assert (findings(world, 1), len(world.instructions)) == (["Lost", "Changed"], 2)


# A person was once called for nothing


def test_a_securing_that_was_queued_for_two_groups_is_repaired(world):
    world.settings["keywords"]["custom_queries"] = "CLAIMS|Claims Query~POLICY|Policy Query"
    world.documents.queries.add("Policy Query")
    for query in world.documents.queries:
        world.documents.add(2, {FLAG: "N"}, claim="C1", queries=[query])
    send(world, securing(1, claim="C1"), securing(2, claim="C1", dtg="POLICY"), lost=["C1"])

    assert confirm(world, "--repair") == 0

    assert world.documents.shown("C1", FLAG) == ["Y"] * 4
    assert_all_is_settled(world)


def test_neither_a_type_without_the_keyword_nor_a_document_of_two_claims_is_a_problem(world):
    world.documents.add(1, lacks=["ADJUSTER"], claim="C1")
    [shared] = world.documents.add(1, claim=["C1", "C2"])
    send(world, change(1, claim="C1"))
    world.documents.catch_up()
    shared["ADJUSTER"].append("PATEL")

    assert_all_is_settled(world)


def test_a_repair_is_a_warning_until_the_next_confirm_and_waits_for_nothing(world):
    world.settings["readback"]["after_s"] = 300
    send(world, securing(1, claim="C1"), lost=["C1"])
    world.clock.skipped_s += 300

    assert confirm(world, "--repair") == 0

    assert (world.shutdown.slept, problem(world)["level"]) == ([], "warning")
    assert (confirm(world, "--repair"), len(world.instructions)) == (0, 2)  # too recent to read
    world.clock.skipped_s += 300
    assert_all_is_settled(world)


def test_one_bad_minute_uses_up_only_one_repair(world):
    send(world, securing(1, claim="C1"), lost=["C1"] * 3)

    for calls in (2, 3, 4):
        assert (confirm(world, "--repair"), len(world.instructions)) == (0, calls)
    assert_all_is_settled(world)


def test_a_lost_unsecuring_comes_with_the_command_that_settles_it(world):
    world.documents.add(2, {FLAG: "Y"}, claim="C1")
    send(world, record(1, FLAG, "R", "", claim="C1"), lost=["C1"])
    assert confirm(world, "--repair") == 4

    do_as_status_says(world).ok()

    assert world.documents.shown("C1", FLAG) == ["N", "N"]
    assert_all_is_settled(world)


def test_a_newer_call_that_leaves_during_the_reading_is_nobodys_edit(world):
    send(world, change(1, claim="C1"))
    world.queue(change(2, to="Patel", claim="C1"))
    world.faults.add("before read", lambda: world.run("keywords").ok(), times=1)

    assert confirm(world) == 0
    assert_all_is_settled(world)


def test_an_earlier_value_may_have_come_by_way_of_the_policy(world):
    world.documents.add(2, claim="C1", policy="P1")
    send(world, change(1, to="Patel", policy="P1"), change(2, claim="C1"), lost=["C1"])

    confirm(world)

    assert findings(world, 2) == ["Lost"]


def test_a_renumbering_that_was_queued_for_two_groups_is_confirmed_twice(world):
    world.settings["keywords"]["custom_queries"] = "CLAIMS|Claims Query~POLICY|Policy Query"
    world.documents.queries.add("Policy Query")
    send(world, renumbering(1, "C1", "C2"), renumbering(2, "C1", "C2", dtg="POLICY"))

    assert_all_is_settled(world)


# Key changes


def test_a_lost_securing_is_followed_past_the_claim_that_took_its_number(world):
    world.documents.add(2, {FLAG: "Y"}, claim="C5")
    send(world, securing(1, claim="C1"), renumbering(2, "C1", "C2"), lost=["C1"])
    send(world, renumbering(3, "C5", "C1"), securing(4, claim="C1"))

    assert confirm(world, "--repair") == 4

    assert findings(world, 1) == ["Unknown"]
    assert len(world.instructions) == 4


@pytest.mark.parametrize(("lost", "finding"), [([], "Confirmed"), (["P1"], "Unknown")])
def test_a_policys_call_is_followed_to_a_claim_that_has_since_moved(world, lost, finding):
    world.documents.add(2, {POLICY_FLAG: "N"}, claim="C1", policy="P1")
    world.documents.add(2, {POLICY_FLAG: "N"}, claim="C2", policy="P2")
    move = record(2, "POLICY NUMBER", "P1", "P2", claim="C1")
    send(world, record(1, POLICY_FLAG, "", "S", policy="P1"), move, lost=lost)

    confirm(world)

    assert (findings(world, 1), findings(world, 2)) == ([finding], ["Confirmed"])


def test_a_renumbering_that_was_overtaken_by_another_is_for_a_person_to_check(world):
    send(world, renumbering(1, "C1", "C2"), renumbering(2, "C2", "C3"))

    assert confirm(world) == 4

    assert "No reading can prove it now" in world.status_text()
    world.run("waive", 1, "--reason", "They are all under C3").ok()
    assert_all_is_settled(world)
    assert findings(world, 2) == ["Postponed", "Confirmed"]


def test_waiving_a_renumbering_does_not_waive_the_call_that_needed_it(world):
    send(world, renumbering(1, "C1", "C2"), securing(2, claim="C2", documents=0), lost=["C1"])
    confirm(world)
    world.run("waive", 1, "--reason", "The number stays").ok()

    assert confirm(world) == 5
    assert findings(world, 2) == ["Postponed", "Unknown"]


# The run


def test_a_repair_waits_for_next_time_while_the_keyword_job_has_the_lock(world):
    send(world, change(1, claim="C1"), lost=["C1"])
    with world.store.lock(Job.KEYWORDS):
        assert confirm(world, "--repair") == 4
    assert (confirm(world, "--repair"), len(world.instructions)) == (0, 2)


def test_a_repair_that_is_refused_and_dismissed_is_not_tried_again(world):
    send(world, change(1, claim="C1"), lost=["C1"])
    world.faults.add("before call", fakes.refuse("OnBase"), times=1)
    assert confirm(world, "--repair") == 4
    world.run("dismiss", 1, "--reason", "The documents are frozen").ok()
    world.run("keywords").ok()

    assert (confirm(world, "--repair"), len(world.instructions)) == (4, 1)
    assert problem(world)["level"] == "critical"


@pytest.mark.parametrize("interruption", ["stop", "outage", "crash"])
def test_the_next_confirm_reads_what_an_interrupted_one_did_not(world, interruption):
    send(world, change(1, claim="C1"), change(2, claim="C2"), change(3, claim="C3"))
    actions = {
        "stop": lambda: setattr(world.shutdown, "requested", True),
        "outage": fakes.shut_out,
        "crash": fakes.crash,
    }
    world.faults.add("before read", actions[interruption], "C2", times=1)

    assert confirm(world) == (None if interruption == "crash" else 5)

    assert world.documents.licences == 0
    assert_all_is_settled(world)
    assert [findings(world, record_id) for record_id in (1, 2, 3)] == [["Confirmed"]] * 3


def test_a_failed_write_does_not_let_the_next_confirm_pass_over_a_call(world):
    send(world, change(1, claim="C1"), change(2, claim="C2"), lost=["C2"])
    world.faults.add("before write", fakes.disk_full, skip=1, times=1)
    world.run("confirm").failed("the disk is full")

    assert confirm(world) == 4
    assert (findings(world, 1), findings(world, 2)) == (["Confirmed"], ["Lost"])


def test_the_report_counts_each_accepted_call_once(world):
    world.settings["keywords"]["count_documents"] = False
    world.documents.hidden.add("C3")
    world.documents.refused.add("C4")
    claims = ("C1", "C2", "C3", "C4", "C5", "C5")
    send(world, *(change(n, claim=claim) for n, claim in enumerate(claims, 1)), lost=["C2"])
    confirm(world, "--repair")

    world.read("report", "--output", world.folder / "report.xlsx").ok()

    rows = load_workbook(world.folder / "report.xlsx")["Read-back"].iter_rows(values_only=True)
    headings, counts = (row for row in rows if row[0] in ("Keyword", "ADJUSTER"))
    assert {heading: n for heading, n in zip(headings[1:], counts[1:], strict=True) if n} == {
        "Calls accepted": 7,
        "Confirmed": 2,
        "Lost": 1,
        "Sent again": 1,
        "Cannot be checked": 1,
        "Unknown": 1,
        "Replaced": 1,
    }


def test_only_a_call_that_read_back_has_left_open_can_be_waived(world):
    send(world, change(1, claim="C1"), change(2, claim="C2"), lost=["C1"])
    confirm(world)

    world.run("waive", 1, 2, "--reason", "A slip").failed("record 2 has no open call")

    assert findings(world, 1) == ["Lost"]
