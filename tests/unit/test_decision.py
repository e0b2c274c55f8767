from hypothesis import given, settings
from hypothesis import strategies as st

from adapters.imaging.dialect import Dialect
from adapters.imaging.records import read_record
from domain.keywords.decision import DecisionSettings, Verdict, decide
from tests import legacy
from tests.site import listed

keywords = st.sampled_from(
    ["ADJUSTER", "CLAIM EXPOSURE FLAG", " claim secured flag", "Policy Secured Flag ", "FLAG"]
)
values = st.none() | st.text("0RrTtSsßé ", max_size=2)
keys = st.sampled_from([None, "", " ", "7000001A", " 042"])
updates = st.fixed_dictionaries(
    {**dict.fromkeys(legacy.QUERY_KEYS, keys), "DocumentCount": st.integers(0, 2)}
).filter(lambda update: any((update[name] or "").strip() for name in legacy.QUERY_KEYS))


@settings(max_examples=1500)
@given(keywords, values, values, st.lists(updates, max_size=3), st.booleans())
def test_the_decision_is_that_of_the_specification(keyword, prior, new, updates, counting):
    item = listed(1, OnBaseKeyword=keyword, PriorValue=prior, NewValue=new, KeywordUpdates=updates)
    record = read_record(1, [item], Dialect(), count_documents=counting)

    decision = decide(record, DecisionSettings(counting, {"CLAIMS": "Claims Query"}))

    assert (decision.verdict is Verdict.SEND) == legacy.perform_update(item, counting)
    assert [
        (i.key.type, i.key.value, i.action, i.keyword, i.value) for i in decision.instructions
    ] == legacy.calls_for(item, counting)
