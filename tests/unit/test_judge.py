"""The judge's table, row by row, and the documents that it leaves out."""

from dataclasses import replace

import pytest

from domain.keys import Key, KeyType
from domain.keywords.instruction import Instruction
from domain.keywords.readback.judge import Circumstances, Finding, NewerValue, Obstacle, judge
from domain.keywords.readback.reading import KeywordType, Reading, Seen
from domain.keywords.relation import KeyChange

C1, C2, C9 = (Key(KeyType.CLAIM, number) for number in ("C1", "C2", "C9"))
CALL = Instruction("Claims Query", C1, "ADJUSTER", "NEW", document_count=2)
DELETION = replace(CALL, value=None)
RENUMBERING = replace(CALL, keyword="CLAIM NUMBER", value="C2")
MASKED = Reading(KeywordType(is_masked=True))


def shows(*documents, keys=(C1,), **reading):
    """Each document is its values, joined by +."""
    seen = (
        Seen(tuple(filter(None, values.split("+"))), (str(number),), keys)
        for number, values in enumerate(documents)
    )
    return Reading(seen=tuple(seen), **reading)


def verdict(call, reading, **circumstances):
    judgement = judge(call, reading, Circumstances(earlier_values=("OLD",), **circumstances))
    return (judgement.finding, judgement.obstacle) if judgement.obstacle else judgement.finding


@pytest.mark.parametrize(
    ("call", "documents", "finding"),
    [
        (CALL, ("NEW", "new "), Finding.CONFIRMED),
        (CALL, ("NEW", ""), Finding.LOST),
        (CALL, ("OLD", "OLD"), Finding.LOST),
        (CALL, ("NEW+OLD", "OLD"), Finding.DOUBLED),
        (CALL, ("NEW+ROE", "NEW"), Finding.DOUBLED),
        (CALL, ("OLD", "ROE"), Finding.CHANGED),
        (CALL, ("NEW+OLD", "ROE"), Finding.CHANGED),
        (DELETION, ("", ""), Finding.CONFIRMED),
        (DELETION, ("", "OLD"), Finding.LOST),
        (DELETION, ("", "ROE"), Finding.CHANGED),
    ],
)
def test_what_the_documents_show(call, documents, finding):
    assert verdict(call, shows(*documents)) is finding


@pytest.mark.parametrize(
    ("call", "values", "finding"),
    [
        (CALL, "NEW+ROE", Finding.CONFIRMED),
        (CALL, "OLD+ROE", Finding.CHANGED),
        (DELETION, "ROE", Finding.CONFIRMED),
        (DELETION, "OLD+ROE", Finding.CHANGED),
    ],
)
def test_a_document_of_two_claims(call, values, finding):
    assert verdict(call, shows(values, keys=(C1, C9))) is finding


@pytest.mark.parametrize(
    ("newer", "finding"),
    [
        (NewerValue(2, C1, "OLD"), Finding.CONFIRMED),
        (NewerValue(2, C9, "OLD"), Finding.LOST),
        (NewerValue(2, C1, "ROE"), Finding.LOST),
    ],
)
def test_a_newer_call_explains_a_document_only_by_its_key_and_its_value(newer, finding):
    assert verdict(CALL, shows("OLD"), newer_values=(newer,)) is finding


@pytest.mark.parametrize(
    ("reading", "count", "circumstances", "expected"),
    [
        (Reading(refusal="No"), None, {}, (Finding.UNKNOWN, Obstacle.REFUSED)),
        (shows("NEW", is_cut_off=True), None, {}, (Finding.UNKNOWN, Obstacle.TOO_MANY)),
        (shows("OLD", is_cut_off=True), None, {}, Finding.LOST),
        (shows(), 2, {}, (Finding.UNKNOWN, Obstacle.NO_DOCUMENT)),
        (shows(), None, {}, (Finding.CANNOT_BE_CHECKED, Obstacle.NO_DOCUMENT)),
        (shows(), None, {"expects_documents": True}, (Finding.UNKNOWN, Obstacle.NO_DOCUMENT)),
        (MASKED, 2, {}, (Finding.CANNOT_BE_CHECKED, Obstacle.MASKED)),
        (MASKED, 2, {"expects_documents": True}, (Finding.UNKNOWN, Obstacle.MASKED)),
        (shows("NEW"), 2, {"secures": True}, (Finding.UNKNOWN, Obstacle.TOO_FEW)),
        (shows("NEW"), 2, {}, Finding.CONFIRMED),
    ],
)
def test_an_incomplete_reading(reading, count, circumstances, expected):
    assert verdict(replace(CALL, document_count=count), reading, **circumstances) == expected


@pytest.mark.parametrize(
    ("reading", "outdated_by", "expected"),
    [
        (shows("C2", keys=(C2,)), None, Finding.CONFIRMED),
        (shows("C2+C9", keys=(C2, C9)), None, Finding.CONFIRMED),
        (shows("C1"), None, (Finding.UNKNOWN, Obstacle.KEY_CHANGE_DIFFERS)),
        (shows("C1+C2", keys=(C1, C2)), None, (Finding.UNKNOWN, Obstacle.KEY_CHANGE_DIFFERS)),
        (shows("C2", keys=(C2,)), 7, (Finding.UNKNOWN, Obstacle.KEY_CHANGED_AGAIN)),
    ],
)
def test_a_key_change(reading, outdated_by, expected):
    change = KeyChange(C1, C2)
    assert verdict(RENUMBERING, reading, key_change=change, outdated_by=outdated_by) == expected


def test_a_call_that_is_out_of_date_is_confirmed_or_unknown():
    assert verdict(CALL, shows("NEW"), outdated_by=7) is Finding.CONFIRMED
    assert verdict(CALL, shows("OLD"), outdated_by=7) == (Finding.UNKNOWN, Obstacle.OUT_OF_DATE)
