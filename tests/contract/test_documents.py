"""One suite for the fake documents, and for the Document API's adapter against the sandbox."""

from dataclasses import dataclass, replace

import pytest

from application.ports.remotes import Pace
from domain.keys import Key, KeyType
from domain.keywords.instruction import Instruction
from domain.keywords.readback.reading import KeywordType
from tests.document_api import open_site
from tests.site import backlog

CALL = Instruction("Claims Query", Key(KeyType.CLAIM, "7000001A"), "Adjuster", "OKAFOR", 2)


@dataclass
class OnBase:
    open: object
    apply: object
    hidden: set
    licences: object


@pytest.fixture(params=["fake", "real"])
def onbase(request, world, start_site):
    if request.param == "fake":
        fake, service = world.documents, world.onbase.keyword_service(asynchronous=False)
        fake.keyword_types["CLAIMANT SSN"] = KeywordType(is_masked=True)
        onbase = OnBase(
            fake.open,
            lambda call: service.prepare(call)(Pace(list, list)),
            fake.hidden,
            lambda: fake.licences,
        )
    else:
        site = start_site(backlog(records=2))
        onbase = OnBase(
            lambda most: open_site(site, max_documents=most),
            lambda c: site.onbase.documents.update(
                c.custom_query, c.key.type, c.key.value, c.keyword, c.value
            ),
            site.document_api.hidden,
            lambda: len(site.document_api.sessions),
        )
    onbase.apply(CALL)
    return onbase


def read(onbase, call=CALL, most=2):
    with onbase.open(most) as documents:
        return documents.read(call)


@pytest.mark.parametrize(("value", "shown"), [("WEIßMANN", ("WEIßMANN",)), (None, ())])
def test_a_reading_shows_the_value_on_each_document(onbase, value, shown):
    onbase.apply(replace(CALL, value=value))
    reading = read(onbase)
    assert [(seen.values, len(seen.documents)) for seen in reading.seen] == [(shown, 2)]
    assert not reading.is_cut_off


def test_one_document_too_many_cuts_it_off(onbase):
    reading = read(onbase, most=1)
    assert (reading.is_cut_off, reading.seen) == (True, ())


def test_documents_without_rights_are_not_there(onbase):
    onbase.hidden.add("7000001A")
    assert read(onbase).seen == ()


def test_a_masked_keyword_shows_nothing(onbase):
    masked = replace(CALL, keyword="CLAIMANT SSN", value="078051120")
    onbase.apply(masked)
    reading = read(onbase, masked)
    assert (reading.keyword_type.is_masked, reading.seen) == (True, ())


def test_a_custom_query_is_known_in_any_letter_case(onbase):
    with onbase.open(2) as documents:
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
