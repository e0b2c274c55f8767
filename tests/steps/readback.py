"""Steps about reading OnBase back."""

from datetime import timedelta

from pytest_bdd import given, then, when

from domain.keywords.readback.reading import DataType, KeywordType
from tests.fake_documents import findings, read_back_settings
from tests.steps.language import (
    KEY_KINDS,
    VALUE,
    expect,
    items,
    phrase,
    rows,
    value,
)

READ_BACK = (
    r"OnBase is read back(?P<repair> and repaired)?"
    r"( (?P<wait>\d+) (?P<unit>minute|hour|day)s? later| (?P<times>\d+) times?)?"
)


@given(**phrase(r"the site reads OnBase back(, (?P<after_s>\d+) seconds? after a call)?"))
def _(world, after_s):
    world.settings["readback"] = read_back_settings(world.folder, int(after_s or 0))


# What OnBase holds


@given(**phrase(r'OnBase loses the next (call|(?P<calls>\d+) calls?) for "(?P<key>.+)"'))
def _(world, calls, key):
    world.documents.lose(key, int(calls or 1))


@given(
    **phrase(
        f'the "(?P<keyword>[^"]+)" of those documents is (?P<first>{VALUE})'
        f"( and (?P<second>{VALUE}))?"
    )
)
def _(world, subject, keyword, first, second):
    for document, text in zip(
        world.documents.of(subject[0].trigger.value), (first, second), strict=False
    ):
        document[keyword] = value(text).split(" + ") if value(text) else []


@given(
    **phrase('in OnBase, "(?P<key>[^"]+)" has documents whose "(?P<keyword>.+)" is "(?P<shown>.+)"')
)
def _(world, key, keyword, shown):
    for text in items(shown):
        world.documents.add(1, {keyword: text}, claim=key)


@given("OnBase holds these documents:")
def _(world, datatable):
    """The columns are "document", any kinds of key, and the names of keywords."""
    for row in rows(datatable):
        handle = row.pop("document")
        keys = {kind: row.pop(kind) for kind in KEY_KINDS if kind in row}
        [document] = world.documents.add(1, {name: v or () for name, v in row.items()}, **keys)
        document.handle = handle


@given(**phrase('"(?P<claim>[^"]+)" has a document whose type lacks "(?P<keyword>.+)"'))
def _(world, claim, keyword):
    world.documents.add(1, lacks=[keyword], claim=claim)


@given(
    **phrase(
        '"(?P<claim>[^"]+)" shares a document with "(?P<other>[^"]+)", '
        'whose "(?P<keyword>.+)" is "(?P<shown>.+)"'
    )
)
def _(world, claim, other, keyword, shown):
    world.documents.add(1, {keyword: items(shown)}, claim=[claim, other])


@when(
    **phrase('someone sets "(?P<keyword>.+)" to "(?P<text>.+)" on the documents of "(?P<key>.+)"')
)
def _(world, keyword, text, key):
    world.documents.set_by_hand(key, keyword, text)


@then(**phrase('the documents of "(?P<key>.+)" show "(?P<shown>.+)" for "(?P<keyword>.+)"'))
def _(world, key, shown, keyword):
    expect(world.documents.shown(key, keyword), items(shown))


# What OnBase shows of it


@given(**phrase('the account sees no documents of "(?P<key>.+)"'))
def _(world, key):
    world.documents.hidden.add(key)


@when("the account sees all documents again")
def _(world):
    world.documents.hidden.clear()


@given(**phrase('OnBase refuses the query for "(?P<key>.+)"'))
def _(world, key):
    world.documents.refused.add(key)


@given(**phrase('OnBase masks "(?P<keyword>.+)"'))
def _(world, keyword):
    world.documents.keyword_types[keyword] = KeywordType(is_masked=True)


@given(**phrase('OnBase keeps "(?P<keyword>.+)" as (?P<data_type>.+)', data_type=DataType))
def _(world, keyword, data_type):
    world.documents.keyword_types[keyword] = KeywordType(data_type)


@given(**phrase(r"at most (?P<most>\d+) documents? (is|are) read for a call", most=int))
def _(world, most):
    world.settings["readback"]["max_documents"] = most


@given(**phrase(r"OnBase lists only (?P<most>\d+) documents? for a query", most=int))
def _(world, most):
    world.documents.most_results = most


# The commands


@given(**phrase(READ_BACK))
@when(**phrase(READ_BACK))
def _(world, repair, wait, unit, times):
    if wait:
        world.clock.skipped_s += timedelta(**{f"{unit}s": int(wait)}).total_seconds()
    for _ in range(int(times or 1)):
        world.run("confirm", *["--repair"] * bool(repair))


@when(**phrase(r'an operator waives record (?P<record_id>\d+), because "(?P<reason>.+)"'))
def _(world, record_id, reason):
    world.run("waive", record_id, "--reason", reason)


@when("this list is reconciled:")
def _(world, datatable):
    file = world.folder / "wanted.csv"
    file.write_text("\n".join(map(",".join, datatable)))
    world.run("reconcile", file)


@then(**phrase('OnBase was (not read|read for "(?P<keys>.+)")'))
def _(world, keys):
    expect(world.documents.keys_read, items(keys) if keys else [])


@then(**phrase(r'the findings? of record (?P<record_id>\d+) (is|are) "(?P<names>.+)"', names=items))
def _(world, record_id, names):
    expect(findings(world, record_id), names)
