"""Short ways to write the records and the outcomes in tests about the order of calls."""

from dataclasses import replace

from domain.keys import Keys
from domain.keywords.records import KeywordUpdate, Record

CLAIM, POLICY, SECURED = "CLAIM NUMBER", "POLICY NUMBER", "CLAIM SECURED FLAG"


def record(record_id, keys, to, keyword="ADJUSTER", *, prior="Lee", documents=2, group="CLAIMS"):
    """`keys` has a word for each update: "C1" is a claim, "P1" a policy, and "C1/P1" both."""
    updates = tuple(KeywordUpdate(_keys(word), documents) for word in keys.split())
    return Record(record_id, group, keyword, prior, to, updates[0].keys, updates)


def renumbering(record_id, old, new, **others):
    return record(record_id, old, new, CLAIM if old[0] == "C" else POLICY, prior=old, **others)


def move(record_id, claim, old, new):
    return record(record_id, claim, new, POLICY, prior=old)


def without_a_key(whole):
    return replace(whole, updates=(KeywordUpdate(Keys(), 2),))


def calls(world):
    return [f"{call.key.value}={call.value}" for call in world.instructions]


def problems(world):
    """Each record that `status` names, with the cause's code."""
    return {
        item["id"]: item["code"] for item in world.status()["stuck"] if item["kind"] == "record"
    }


def _keys(word):
    by_letter = {part[0].upper(): part for part in word.split("/")}
    return Keys(claim=by_letter.get("C"), policy=by_letter.get("P"))
