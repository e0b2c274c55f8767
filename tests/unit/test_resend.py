"""Whatever became of the keys, and whichever records are resent, the documents end as before."""

from pathlib import Path
from tempfile import TemporaryDirectory

from hypothesis import given, settings
from hypothesis import strategies as st

from domain.keys import Keys
from domain.keywords.records import KeywordUpdate, Record
from tests.world import World, change

CLAIM, POLICY, ADJUSTER = "CLAIM NUMBER", "POLICY NUMBER", "ADJUSTER"
# Which document, by which of its keys, and what is set to what.
CHANGES = st.tuples(
    st.integers(0, 2),
    st.sampled_from(
        [
            *[(CLAIM, ADJUSTER, None), (POLICY, ADJUSTER, None)] * 4,
            *((CLAIM, CLAIM, number) for number in "ABZ"),
            *((POLICY, POLICY, number) for number in "PQ"),
        ]
    ),
)


def documents_after(calls):
    """Every custom query finds them all, which is the worst that a wrong one can do."""
    documents = [{CLAIM: "A", POLICY: "P"}, {CLAIM: "B", POLICY: "P"}, {CLAIM: "D", POLICY: "Q"}]
    for call in calls:
        for document in [d for d in documents if d[call.key.type] == call.key.value]:
            document[call.keyword] = call.value
    return documents


@settings(max_examples=40)
@given(
    st.lists(CHANGES, min_size=3, max_size=5), st.sets(st.integers(1, 5), max_size=1), st.booleans()
)
def test_a_resend_leaves_right_documents_as_they_are(changes, left_out, has_new_query):
    with TemporaryDirectory() as folder:
        world = World(Path(folder))
        for record_id, (number, (by, keyword, value)) in enumerate(changes, start=1):
            document = documents_after(world.instructions)[number]
            keys = Keys(claim=document[by]) if by == CLAIM else Keys(policy=document[by])
            values = document.get(keyword), value or f"V{record_id}"
            world.queue(
                Record(record_id, "CLAIMS", keyword, *values, keys, (KeywordUpdate(keys, 1),))
            )
            world.run("keywords").ok()
        right = documents_after(world.instructions)
        if has_new_query:
            world.settings["keywords"]["custom_queries"] = "CLAIMS|Another Query"

        records = set(world.imaging.marks) - left_out
        outcome = world.run("resend", "--reason", "To be sure", "--record", *records)
        assert outcome.exit_code == 0 or "the newer" in outcome.stderr
        assert documents_after(world.instructions) == right


def test_a_resend_that_is_at_work_is_not_stuck(world):
    world.queue(change(1), change(2))
    world.run("keywords").ok()
    seen = []
    world.faults.add("before call", lambda: seen.append(world.status()["healthy"]), times=1)

    world.run("resend", "--reason", "To be sure", "--record", 1, 2).ok()
    assert seen == [True]
