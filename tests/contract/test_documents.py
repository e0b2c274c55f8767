"""One suite for the fake documents, and for the Document API's adapter against the sandbox."""

from dataclasses import dataclass, replace

import pytest

from application.ports.remotes import Pace
from domain.keys import Key, KeyType
from domain.keywords.instruction import Instruction
from domain.keywords.readback.reading import KeywordType
from tests.document_api import open_site
from tests.site import backlog

CLAIM = "7000001A"
CALL = Instruction("Claims Query", Key(KeyType.CLAIM, CLAIM), "Adjuster", "OKAFOR", 2)


@dataclass
class OnBase:
    open: object
    apply: object
    add: object
    searches: object  # has hidden, refused and most_results
    licences: object


@pytest.fixture(params=["fake", "real"])
def onbase(request, world, start_site):
    if request.param == "fake":
        fake, service = world.documents, world.onbase.keyword_service(asynchronous=False)
        fake.keyword_types |= {"CLAIMANT SSN": KeywordType(is_masked=True), "HAT": None}
        onbase = OnBase(
            fake.open,
            lambda call: service.prepare(call)(Pace(list, list)),
            lambda keywords, lacks=(): fake.add(1, keywords, lacks=lacks),
            fake,
            lambda: fake.licences,
        )
    else:
        site = start_site(backlog(records=2))
        documents = site.onbase.documents
        onbase = OnBase(
            lambda most: open_site(site, max_documents=most),
            lambda c: documents.update(c.custom_query, c.key.type, c.key.value, c.keyword, c.value),
            lambda keywords, lacks=(): documents.add(
                {"DocTypeGroup": "CLAIMS", "Keywords": keywords, "Lacks": lacks}
            ),
            site.document_api,
            lambda: len(site.document_api.sessions),
        )
    onbase.apply(CALL)
    return onbase


def read(onbase, call=CALL, most=3):
    with onbase.open(most) as documents:
        return documents.read(call)


@pytest.mark.parametrize(("value", "shown"), [("WEIßMANN", ("WEIßMANN",)), (None, ())])
def test_a_reading_shows_the_value_on_each_document(onbase, value, shown):
    onbase.apply(replace(CALL, value=value))
    reading = read(onbase, most=2)
    assert [(seen.values, len(seen.documents)) for seen in reading.seen] == [(shown, 2)]
    assert not reading.is_cut_off


def test_a_reading_shows_every_key_of_each_document(onbase):
    onbase.add({"CLAIM NUMBER": [CLAIM, "7000009A"], "POLICY NUMBER": "P1", "ADJUSTER": ["A", "B"]})
    shared = read(onbase).seen[-1]
    assert shared.values == ("A", "B")
    assert [key.value for key in shared.keys] == [CLAIM, "7000009A", "P1"]


def test_a_renumbering_moves_the_documents(onbase):
    onbase.apply(replace(CALL, keyword="CLAIM NUMBER", value="7000009A"))
    assert read(onbase).seen == ()
    assert len(read(onbase, replace(CALL, key=Key(KeyType.CLAIM, "7000009A"))).documents) == 2


@pytest.mark.parametrize("lacks", [["ADJUSTER"], ["UNDERWRITER"]])
def test_a_missing_value_is_told_from_a_missing_keyword(onbase, lacks):
    onbase.add({"CLAIM NUMBER": CLAIM}, lacks)
    assert read(onbase).seen[-1].lacks_keyword == ("ADJUSTER" in lacks)
    onbase.apply(CALL)
    assert read(onbase).seen[-1].values == (() if "ADJUSTER" in lacks else ("OKAFOR",))


def test_one_document_too_many_cuts_it_off(onbase):
    onbase.add({"CLAIM NUMBER": CLAIM})
    reading = read(onbase, most=1)
    assert (reading.is_cut_off, len(reading.documents)) == (True, 2)


def test_the_servers_own_limit_does_not_show(onbase):
    onbase.searches.most_results = 1
    reading = read(onbase)
    assert (reading.is_cut_off, len(reading.documents)) == (False, 1)


def test_documents_without_rights_are_not_there(onbase):
    onbase.searches.hidden.add(CLAIM)
    assert read(onbase).seen == ()


def test_a_refused_query_is_a_reading(onbase):
    onbase.searches.refused.add(CLAIM)
    assert read(onbase).refusal.startswith("OnBase refused the query: ")


def test_a_masked_keyword_shows_nothing(onbase):
    masked = replace(CALL, keyword="CLAIMANT SSN", value="078051120")
    onbase.apply(masked)
    reading = read(onbase, masked)
    assert (reading.keyword_type.is_masked, reading.seen) == (True, ())


def test_names_are_known_in_any_letter_case(onbase):
    with onbase.open(2) as documents:
        assert documents.keyword_type("claim Number")
        assert documents.keyword_type("Hat") is None
        assert documents.can_run("CLAIMS query")
        assert not documents.can_run("Legal Query")
        refusal = documents.read(replace(CALL, custom_query="Legal Query")).refusal
    assert refusal == 'the account cannot run custom query "Legal Query"'


def test_one_licence_is_taken_and_given_back_even_after_a_failure(onbase):
    def read_and_fail():
        with onbase.open(2) as documents:
            assert documents.read(CALL) == documents.read(CALL)
            assert onbase.licences() == 1
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        read_and_fail()
    assert onbase.licences() == 0
