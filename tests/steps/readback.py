"""Steps about reading OnBase back."""

from datetime import timedelta
from unittest.mock import patch

from pytest_bdd import given, then, when

from application.keywords.resend import Resend
from domain.keywords.readback.reading import DataType, KeywordType
from tests import fakes
from tests.fake_documents import read_back_settings
from tests.steps.language import VALUE, items, phrase, value

READ_BACK = (
    r"OnBase is read back(?P<repair> and repaired)?( (?P<wait>\d+) (?P<unit>minutes|days) later)?"
)


@given(**phrase(r"the site reads OnBase back(, (?P<after_s>\d+) seconds after a call)?"))
def _(world, after_s):
    world.settings["readback"] = read_back_settings(world.folder, int(after_s or 0))


@given(**phrase(r'OnBase loses the next (call|(?P<calls>\d+) calls) for "(?P<key>.+)"'))
def _(world, calls, key):
    world.documents.lose(key, int(calls or 1))


@given(
    **phrase(
        f'the "(?P<keyword>[^"]+)" of those documents is (?P<first>{VALUE})'
        f"( and (?P<second>{VALUE}))?"
    )
)
def _(world, subject, keyword, first, second):
    for document, text in zip(world.documents.of(subject[0].claim), (first, second), strict=False):
        document[keyword] = value(text).split(" + ") if value(text) else []


@given(
    **phrase('in OnBase, "(?P<key>[^"]+)" has documents whose "(?P<keyword>.+)" is "(?P<shown>.+)"')
)
def _(world, key, keyword, shown):
    for text in items(shown):
        world.documents.add(1, {keyword: text}, claim=key)


@when(
    **phrase('someone sets "(?P<keyword>.+)" to "(?P<text>.+)" on the documents of "(?P<key>.+)"')
)
def _(world, keyword, text, key):
    for document in world.documents.of(key):
        document[keyword] = [text]


@then(**phrase('the documents of "(?P<key>.+)" show "(?P<shown>.+)" for "(?P<keyword>.+)"'))
def _(world, key, shown, keyword):
    assert [text for found in world.documents.of(key) for text in found[keyword]] == items(shown)


@given(**phrase('the account sees no documents of "(?P<key>.+)"'))
def _(world, key):
    world.documents.hidden.add(key)


@given(**phrase('OnBase masks "(?P<keyword>.+)"'))
def _(world, keyword):
    world.documents.keyword_types[keyword] = KeywordType(is_masked=True)


@given(**phrase('OnBase keeps "(?P<keyword>.+)" as (?P<data_type>.+)', data_type=DataType))
def _(world, keyword, data_type):
    world.documents.keyword_types[keyword] = KeywordType(data_type)


@given("at most 1 document is read for a call")
def _(world):
    world.settings["readback"]["max_documents"] = 1


@given(**phrase('a stop is requested while "(?P<key>.+)" is read'))
def _(world, key):
    world.faults.add("before read", lambda: setattr(world.shutdown, "requested", True), key)


@given(**phrase('OnBase fails to answer the query for "(?P<key>.+)"'))
def _(world, key):
    world.faults.add("before read", fakes.bare_500, key)


@given("the Document API is down")
def _(world):
    world.faults.add("before read", fakes.unavailable())


@given(**phrase('the keyword job runs just as "(?P<key>.+)" is read'))
def _(world, key):
    world.faults.add("before read", lambda: world.run("keywords").ok(), key, times=1)


@given("the keyword job runs just before the repair")
def _(world, stack):
    repair = Resend.repair

    def after_the_keyword_job(*arguments):
        world.run("keywords").ok()
        repair(*arguments)

    stack.enter_context(patch.object(Resend, "repair", after_the_keyword_job))


@given(**phrase(READ_BACK))
@when(**phrase(READ_BACK))
def _(world, repair, wait, unit):
    if wait:
        world.clock.skipped_s += timedelta(**{unit: int(wait)}).total_seconds()
    world.run("confirm", *["--repair"] * bool(repair))


@when(**phrase(r'an operator waives record (?P<record_id>\d+), because "(?P<reason>.+)"'))
def _(world, record_id, reason):
    world.run("waive", record_id, "--reason", reason)


@then(**phrase('OnBase was (not read|read for "(?P<keys>.+)")'))
def _(world, keys):
    assert world.documents.keys_read == (items(keys) if keys else [])


@then(**phrase(r'the findings of record (?P<record_id>\d+) are "(?P<names>.+)"', names=items))
def _(world, record_id, names):
    assert findings(world, record_id) == names


@then(**phrase(r"record (?P<record_id>\d+) has no finding"))
def _(world, record_id):
    assert findings(world, record_id) == []


@then("the licence has been given back")
def _(world):
    assert world.documents.licences == 0


def findings(world, record_id):
    rows = world.read("history", "--json", "--record", record_id).ok().objects
    return [row["event"] for row in rows if {"OPS-020", "OPS-021", "OPS-024"} & {*row["rules"]}]
