"""One suite for each fake and the real adapter that it stands in for."""

from dataclasses import dataclass
from datetime import date

import pytest

from adapters.http.connection import connect
from adapters.http.remote import Remote
from adapters.imaging.api import ImagingApi
from adapters.imaging.client import ImagingClient
from adapters.imaging.dialect import Dialect
from adapters.imaging.listing import ListingReader
from adapters.onbase.archive import OnBaseArchive
from adapters.onbase.keywords import OnBaseKeywords
from adapters.sandbox.backlog import Backlog
from application.errors import RejectedError
from application.ports.remotes import Pace
from application.retries import Retries
from domain.keys import Key, KeyType
from domain.keywords.instruction import Instruction
from tests import fakes
from tests.site import listed
from tests.world import change, due

DAY = date(2026, 3, 1)
CALL = Instruction("Claims Query", Key(KeyType.CLAIM, "7000001A"), "ADJUSTER", "OKAFOR")


@dataclass
class Ports:
    imaging: object
    keywords: object
    archive: object
    refuse: object


@pytest.fixture(params=["fake", "real"])
def ports(request, world, start_site, stack):
    if request.param == "fake":
        world.queue(change(1), change(2, person="49999"))
        world.imaging.unknown_persons.add("49999")
        world.imaging.claims = due("05000001B", "05000002B")
        return Ports(
            world.imaging,
            world.onbase.keyword_service,
            world.onbase.archive_service(),
            lambda key: world.faults.add("before call", fakes.refuse("OnBase"), key),
        )

    claims = [{"Id": n, "ClaimNumber": f"0500000{n}B", "CloseDate": "2019-03-01"} for n in (1, 2)]
    site = start_site(
        Backlog([listed(1), listed(2, ClaimNumber=None, PersonId=49999)], claims, [49999])
    )

    def link(section):
        return stack.enter_context(connect(Remote(section, section, site.settings[section]["url"])))

    def service(adapter, section, **options):
        wsdl = site.settings[section]["url"].replace("/SOAP11", "?singleWsdl")
        return adapter(link(section), wsdl, Retries(None, world.shutdown), **options)

    client = ImagingClient(link("imaging"))
    return Ports(
        ImagingApi(client, ListingReader(client, world.shutdown), Dialect()),
        lambda **mode: service(OnBaseKeywords, "keywords", username="me", **mode),
        service(OnBaseArchive, "retention", claim_keyword="ClaimNumber", fixed_keywords={}),
        site.fault_on.add,
    )


def test_clearing_returns_the_records_that_it_removes(ports):
    cleared = ports.imaging.clear_invalid_persons()
    assert [(record.id, record.keys.person) for record in cleared] == [(2, "49999")]
    assert ports.imaging.unprocessed(count_documents=True) == [change(1)]
    assert ports.imaging.clear_invalid_persons() == []


def test_without_counting_there_are_no_counts(ports):
    assert change(1, documents=None) in ports.imaging.unprocessed(count_documents=False)


def test_a_mark_unlists_the_record_and_can_be_repeated(ports):
    for _ in range(2):
        ports.imaging.mark_processed(1)
        assert [record.id for record in ports.imaging.unprocessed(count_documents=True)] == [2]


def test_the_mark_of_an_unknown_record_is_rejected(ports):
    with pytest.raises(RejectedError):
        ports.imaging.mark_processed(99)


def test_a_marked_claim_is_no_longer_due(ports):
    first, second = due("05000001B", "05000002B")
    assert ports.imaging.due_claims(DAY) == [first, second]
    ports.imaging.mark_retained([1], "OB3P")
    assert ports.imaging.due_claims(DAY) == [second]


def test_a_keyword_call_keeps_the_pace_and_gives_a_handle_only_when_synchronous(ports):
    moments = []
    pace = Pace(lambda: moments.append("wait"), lambda: moments.append("departed"))
    call = ports.keywords(asynchronous=False).prepare(CALL)
    assert moments == []
    assert call(pace) >= 1
    assert moments == ["wait", "departed"]
    assert ports.keywords(asynchronous=True).prepare(CALL)(pace) is None


def test_each_archive_gives_a_new_document(ports):
    first, second = (ports.archive.prepare("batch", [number])() for number in ("1B", "2B"))
    assert 1 <= first < second


def test_a_refusal_is_a_rejection(ports):
    ports.refuse("7000001A")
    with pytest.raises(RejectedError):
        ports.keywords(asynchronous=True).prepare(CALL)(Pace(list, list))
    with pytest.raises(RejectedError):
        ports.archive.prepare("batch", ["7000001A"])()
