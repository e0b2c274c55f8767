"""The keyword job's state machine, and the order that `urgent` gives."""

from dataclasses import replace

from hypothesis import given, settings
from hypothesis import strategies as st

from domain.keys import Keys
from domain.keywords.records import KeywordUpdate
from domain.keywords.urgency import ids_to_hurry
from tests.keyword_night import KeywordNight
from tests.world import change

TestKeywordNight = KeywordNight.TestCase
TestKeywordNight.settings = settings(max_examples=40, stateful_step_count=7)

NUMBERS = st.sampled_from("123")
CHANGES = st.tuples(
    st.sampled_from(["URGENT", "ADJUSTER", "CLAIM NUMBER", "POLICY NUMBER"]),
    NUMBERS,
    st.lists(st.tuples(st.sampled_from(["claim", "policy"]), NUMBERS), min_size=1, max_size=2),
)


def documents_after(records):
    documents = [{"CLAIM NUMBER": c, "POLICY NUMBER": p} for c, p in ("11", "21", "32")]
    for record in records:
        for key in (update.keys.query for update in record.updates):
            for document in (d for d in documents if d[key.type] == key.value):
                document[record.keyword] = record.new_value
    return documents


@settings(max_examples=400)
@given(st.lists(CHANGES, max_size=7))
def test_with_urgent_records_first_the_documents_end_exactly_as_without(changes):
    records = [
        replace(
            change(n, keyword, to=value),
            updates=tuple(KeywordUpdate(Keys(**{kind: key}), 1) for kind, key in keys),
        )
        for n, (keyword, value, keys) in enumerate(changes)
    ]

    hurried = ids_to_hurry(records, {"URGENT"})

    assert {record.id for record in records if record.keyword == "URGENT"} <= hurried
    first = sorted(records, key=lambda record: record.id not in hurried)
    assert documents_after(first) == documents_after(records)
