"""Steps about the keyword job."""

from dataclasses import replace
from itertools import pairwise

from pytest_bdd import given, then, when

from domain.keys import Keys
from domain.keywords.records import KeywordUpdate, Record
from tests import fakes
from tests.site import backlog
from tests.steps import unstated
from tests.steps.any_job import SAYING, refusal
from tests.steps.language import (
    KEY,
    KEY_KINDS,
    VALUE,
    expect,
    items,
    mismatch,
    numbers,
    phrase,
    rows,
    value,
)

RECORD = r"record (?P<record_id>\d+)"
COLUMNS = (
    *("id", "doc type group", *KEY_KINDS, "keyword", "from", "to", "documents"),
    *("for claim", "and claim"),  # the claim of the record's update, and that of a second update
)


def record_of(row, record_id):
    keys = Keys(**{kind: row.get(kind) for kind in KEY_KINDS})
    first = replace(keys, person=None, claim=row.get("for claim", keys.claim))
    others = [Keys(claim=row["and claim"])] if row.get("and claim") else []
    return Record(
        record_id,
        row.get("doc type group", "CLAIMS"),
        row.get("keyword", unstated.KEYWORD),
        row.get("from", unstated.OLD_VALUE),
        row.get("to", unstated.NEW_VALUE),
        keys,
        tuple(KeywordUpdate(each, int(row.get("documents", 2))) for each in (first, *others)),
    )


def next_id(world):
    return max([0, *world.imaging.records, *world.imaging.marks]) + 1


def described(call):
    """A call in the words of a table's columns."""
    return {
        call.key.type.name.lower(): call.key.value,
        "keyword": call.keyword,
        "value": call.value,
    }


@given(**phrase("the job is in (?P<mode>a?synchronous) mode"))
def _(world, mode):
    world.settings["keywords"]["asynchronous"] = mode == "asynchronous"


@given(**phrase("document counting is (?P<state>on|off)"))
def _(world, state):
    world.settings["keywords"]["count_documents"] = state == "on"


@given(**phrase(r"the pause between calls is (?P<pause>-?\d+) milliseconds?", pause=int))
def _(world, pause):
    world.settings["keywords"]["sleep_ms"] = pause


@given("nobody has set the pause between calls")
def _(world):
    del world.settings["keywords"]["sleep_ms"]


@given(**phrase('the custom (queries are|query is) "(?P<queries>.+)"'))
@when(**phrase('the custom queries become "(?P<queries>.+)"'))
def _(world, queries):
    world.settings["keywords"]["custom_queries"] = queries


@given(**phrase('the codes? "(?P<codes>.+)" makes? "(?P<keyword>.+)" Y', codes=items))
def _(world, codes, keyword):
    world.settings["keywords"].setdefault("flags", {})[keyword] = {"yes": codes}


@given(**phrase(rf"{KEY} has (?P<count>\d+) documents?", count=int), target_fixture="subject")
def _(kind, key, count):
    keys = Keys(**{kind: key})
    return keys, (KeywordUpdate(keys, count),)


@given(**phrase('person "(?P<person>.+)" is on these claims:'), target_fixture="subject")
def _(person, datatable):
    updates = [
        KeywordUpdate(Keys(claim=r["claim"]), int(r["documents"]))
        for r in rows(datatable, ("claim", "documents"))
    ]
    return Keys(person=person), tuple(updates)


@given(**phrase(f'its (?P<keyword>"[^"]+") changed from (?P<old>{VALUE}) to (?P<new>{VALUE})'))
def _(world, subject, keyword, old, new):
    world.queue(Record(next_id(world), "CLAIMS", value(keyword), value(old), value(new), *subject))


@given(**phrase(r"(?P<count>\d+) changes? (is|are) queued", count=int))
def _(world, count):
    """Records 1, 2 and so on, each for a claim of its own."""
    for record_id in range(1, count + 1):
        world.queue(record_of({"claim": unstated.claim(record_id)}, record_id))


@given("these changes are queued:")
@when("these changes have been queued since:")
def queue_changes(world, datatable):
    for row in rows(datatable, COLUMNS):
        world.queue(record_of(row, int(row.get("id") or next_id(world))))


@given("Imaging lists three records, and leaves the new value out of the second")
def _(world, start_site):
    contents = backlog(records=3)
    del contents.records[1]["NewValue"]
    world.settings["imaging"] = start_site(contents).settings["imaging"]


@given(**phrase('person "(?P<person>.+)" does not exist'))
def _(world, person):
    world.imaging.unknown_persons.add(person)


@given(**phrase(f"Imaging refuses to mark {RECORD}{SAYING}", record_id=int))
def _(world, record_id, saying):
    world.faults.add("before mark", refusal(saying), record_id)


@given(**phrase(f"the job crashes just after Imaging marks {RECORD}", record_id=int))
def _(world, record_id):
    world.faults.add("after mark", fakes.crash, record_id)


@given(**phrase(f"Imaging has deleted {RECORD}", record_id=int))
@when(**phrase(f"Imaging deletes {RECORD}", record_id=int))
def _(world, record_id):
    del world.imaging.records[record_id]


@when(**phrase(f'the new value of {RECORD} becomes "(?P<new>.+)"', record_id=int))
def _(world, record_id, new):
    world.queue(replace(world.imaging.records[record_id], new_value=new))


@when(**phrase(rf"{RECORD} comes to have (?P<count>\d+) documents?", record_id=int, count=int))
def _(world, record_id, count):
    record = world.imaging.records[record_id]
    updates = tuple(replace(update, document_count=count) for update in record.updates)
    world.queue(replace(record, updates=updates))


@when(**phrase(f'an operator dismisses {RECORD}, because "(?P<reason>.+)"'))
def _(world, record_id, reason):
    world.run("dismiss", record_id, "--reason", reason)


@then(
    **phrase(
        'OnBase is asked to (set|delete) "(?P<keyword>[^"]+)" (to "(?P<new>.*)" on|from) '
        f"the documents of {KEY}"
    )
)
def _(world, keyword, new, kind, key):
    expect([*map(described, world.instructions)], [{kind: key, "keyword": keyword, "value": new}])


@then("OnBase gets these calls:")
def _(world, datatable):
    calls = [
        {column: cell for column, cell in row.items() if cell or column not in KEY_KINDS}
        for row in rows(datatable, (*KEY_KINDS, "keyword", "value"))
    ]
    expect([*map(described, world.instructions)], calls)


@then(**phrase("OnBase is asked in (?P<mode>a?synchronous) mode"))
def _(world, mode):
    modes = ["asynchronous" if u.asynchronous else "synchronous" for u in world.onbase.updates]
    expect(modes, [mode])


@then(**phrase('OnBase is called for "(?P<keys>.+)"', keys=items))
def _(world, keys):
    expect([sent.key.value for sent in world.instructions], keys)


@then(**phrase('OnBase is sent the values? "(?P<values>.+)"', values=items))
def _(world, values):
    expect([sent.value for sent in world.instructions], values)


@then(**phrase('OnBase receives the actions? "(?P<actions>.+)"', actions=items))
def _(world, actions):
    expect([sent.action for sent in world.instructions], actions)


@then(**phrase('OnBase finds the documents by (?P<kind>[A-Z ]+) "(?P<key>.+)"'))
def _(world, kind, key):
    expect([(sent.key.type, sent.key.value) for sent in world.instructions], [(kind, key)])


@then(**phrase('OnBase uses the custom query "(?P<query>.+)"'))
def _(world, query):
    expect([sent.custom_query for sent in world.instructions], [query])


@then(**phrase(r"OnBase is (not called|called (?P<count>\d+) times?)"))
def _(world, count):
    expect(len(world.instructions), int(count or 0))


@then(
    **phrase(
        r"each of the (?P<count>\d+) calls? starts at least (?P<pause>\d+) milliseconds? after the "
        "previous (?P<moment>reply|call)",
        count=int,
        pause=int,
    )
)
def _(world, count, pause, moment):
    start = {"reply": "answered", "call": "arrived"}[moment]
    gaps = [b.arrived - getattr(a, start) for a, b in pairwise(world.onbase.updates)]
    expect(len(world.onbase.updates), count)
    if min(gaps) < pause / 1000:
        mismatch(f"at least {pause} milliseconds", f"{min(gaps) * 1000:.1f} milliseconds")


@then(**phrase(r'the verdict is "(?P<verdict>.+)" under (?P<rule>\S+)'))
def _(world, verdict, rule):
    decided = world.read("history", "--json", "--record", 1).objects[1]
    expect((decided["stored"]["decision"]["verdict"], decided["rules"][0]), (verdict, rule))


@then("the record is marked processed")
def _(world):
    expect(world.imaging.marks, [1])


@then("nothing is marked")
def _(world):
    expect(world.imaging.marks, [])


@then(**phrase("only records? (?P<ids>.+) (is|are) marked", ids=numbers))
def _(world, ids):
    expect(world.imaging.marks, ids)


@then(**phrase(f"{RECORD} is (?P<fate>held|marked)", record_id=int))
def _(world, record_id, fate):
    expect(world.events("--record", record_id)[-1], {"held": "Held", "marked": "Processed"}[fate])
    expect(world.imaging.marks.count(record_id), 1 if fate == "marked" else 0)
