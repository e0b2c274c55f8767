"""Steps about the keyword job."""

from dataclasses import replace
from itertools import pairwise

from pytest_bdd import given, then, when

from domain.keys import Keys
from domain.keywords.records import KeywordUpdate, Record
from tests import fakes
from tests.site import backlog
from tests.steps.language import VALUE, items, numbers, phrase, rows, value
from tests.world import change

RECORD = r"record (?P<record_id>\d+)"


@given(**phrase("the job is in (?P<mode>a?synchronous) mode"))
def _(world, mode):
    world.settings["keywords"]["asynchronous"] = mode == "asynchronous"


@given(**phrase("document counting is (?P<state>on|off)"))
def _(world, state):
    world.settings["keywords"]["count_documents"] = state == "on"


@given(**phrase(r"the pause between calls is (?P<pause>-?\d+) milliseconds", pause=int))
def _(world, pause):
    world.settings["keywords"]["sleep_ms"] = pause


@given("nobody has set the pause between calls")
def _(world):
    del world.settings["keywords"]["sleep_ms"]


@given(**phrase('the custom queries are "(?P<queries>.+)"'))
@when(**phrase('the custom queries become "(?P<queries>.+)"'))
def _(world, queries):
    world.settings["keywords"]["custom_queries"] = queries


@given(**phrase('the codes "(?P<codes>.+)" make "(?P<keyword>.+)" Y', codes=items))
def _(world, codes, keyword):
    world.settings["keywords"]["flags"] = {keyword: {"yes": codes}}


@given(
    **phrase(r'claim "(?P<claim>.+)" has (?P<count>\d+) documents', count=int),
    target_fixture="subject",
)
def _(claim, count):
    return Keys(claim=claim), (KeywordUpdate(Keys(claim=claim), count),)


@given(**phrase('person "(?P<person>.+)" is on these claims:'), target_fixture="subject")
def _(person, datatable):
    updates = [KeywordUpdate(Keys(claim=r["claim"]), int(r["documents"])) for r in rows(datatable)]
    return Keys(person=person), tuple(updates)


@given(**phrase(f'its (?P<keyword>"[^"]+") changed from (?P<old>{VALUE}) to (?P<new>{VALUE})'))
def _(world, subject, keyword, old, new):
    world.queue(Record(1, "CLAIMS", value(keyword), value(old), value(new), *subject))


@given(**phrase(r"(?P<count>\d+) changes? (is|are) queued", count=int))
def _(world, count):
    world.queue(*(change(record_id) for record_id in range(1, count + 1)))


@given("these changes are queued:")
@when("these changes have been queued since:")
def queue_changes(world, datatable):
    """Unless a column says otherwise: the adjuster of 2 claim documents, from Lee to Okafor."""
    for row in rows(datatable):
        keys = Keys(*map(row.get, ("claim", "person", "policy", "agency", "group")))
        documents = replace(keys, person=None, claim=row.get("for claim", keys.claim))
        others = [Keys(claim=row["and claim"])] if row.get("and claim") else []
        record = Record(
            int(row.get("id", 1)),
            row.get("doc type group", "CLAIMS"),
            row.get("keyword", "ADJUSTER"),
            row.get("from", "Lee"),
            row.get("to", "Okafor"),
            keys,
            tuple(KeywordUpdate(k, int(row.get("documents", 2))) for k in (documents, *others)),
        )
        world.queue(record)


@given("Imaging lists three records, and leaves the new value out of the second")
def _(world, start_site):
    contents = backlog(records=3)
    del contents.records[1]["NewValue"]
    world.settings["imaging"] = start_site(contents).settings["imaging"]


@given(**phrase('person "(?P<person>.+)" does not exist'))
def _(world, person):
    world.imaging.unknown_persons.add(person)


@given(**phrase(f"Imaging refuses to mark {RECORD}", record_id=int))
def _(world, record_id):
    world.faults.add("before mark", fakes.refuse("Imaging"), record_id)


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


@when(**phrase(rf"{RECORD} comes to have (?P<count>\d+) documents", record_id=int, count=int))
def _(world, record_id, count):
    world.queue(change(record_id, documents=count))


@when(**phrase(f'an operator dismisses {RECORD}, because "(?P<reason>.+)"'))
def _(world, record_id, reason):
    world.run("dismiss", record_id, "--reason", reason)


@then(
    **phrase(
        'OnBase is asked to (set|delete) "(?P<keyword>[^"]+)" (to "(?P<new>.*)" on|from) '
        'the documents of claim "(?P<claim>.+)"'
    )
)
def _(world, keyword, new, claim):
    [sent] = world.instructions
    assert (sent.keyword, sent.value, str(sent.key)) == (keyword, new, f"claim number {claim}")


@then(**phrase("OnBase is asked in (?P<mode>a?synchronous) mode"))
def _(world, mode):
    assert [update.asynchronous for update in world.onbase.updates] == [mode == "asynchronous"]


@then(**phrase('OnBase is called for "(?P<keys>.+)"', keys=items))
def _(world, keys):
    assert [sent.key.value for sent in world.instructions] == keys


@then(**phrase('OnBase is sent the values "(?P<values>.+)"', values=items))
def _(world, values):
    assert [sent.value for sent in world.instructions] == values


@then(**phrase('OnBase receives the actions "(?P<actions>.+)"', actions=items))
def _(world, actions):
    assert [sent.action for sent in world.instructions] == actions


@then(**phrase('OnBase finds the documents by (?P<kind>[A-Z ]+) "(?P<key>.+)"'))
def _(world, kind, key):
    assert [(sent.key.type, sent.key.value) for sent in world.instructions] == [(kind, key)]


@then(**phrase('OnBase uses the custom query "(?P<query>.+)"'))
def _(world, query):
    assert [sent.custom_query for sent in world.instructions] == [query]


@then(**phrase(r"OnBase is (not called|called (?P<count>\d+) times?)"))
def _(world, count):
    assert len(world.instructions) == int(count or 0)


@then(
    **phrase(
        r"each of the (?P<count>\d+) calls starts at least (?P<pause>\d+) milliseconds after the "
        "previous (?P<moment>reply|call)",
        count=int,
        pause=int,
    )
)
def _(world, count, pause, moment):
    start = {"reply": "answered", "call": "arrived"}[moment]
    gaps = [b.arrived - getattr(a, start) for a, b in pairwise(world.onbase.updates)]
    assert len(gaps) == count - 1
    assert min(gaps) >= pause / 1000


@then(**phrase(r'the verdict is "(?P<verdict>.+)" under (?P<rule>\S+)'))
def _(world, verdict, rule):
    decided = world.read("history", "--json", "--record", 1).objects[1]
    assert (decided["stored"]["decision"]["verdict"], decided["rules"][0]) == (verdict, rule)


@then("the record is marked processed")
def _(world):
    assert world.imaging.marks == [1]


@then("nothing is marked")
def _(world):
    assert world.imaging.marks == []


@then(**phrase("only records? (?P<ids>.+) (is|are) marked", ids=numbers))
def _(world, ids):
    assert world.imaging.marks == ids


@then(**phrase(f"{RECORD} is (?P<fate>held|marked)", record_id=int))
def _(world, record_id, fate):
    assert (record_id in world.imaging.marks) == (fate == "marked")
    assert world.events("--record", record_id)[-1] == {"held": "Held", "marked": "Processed"}[fate]
