"""The fake Imaging and the sandbox's list claims, and ignore marks, in the same ways."""

from datetime import date

import pytest

from adapters.http.connection import connect
from adapters.http.remote import Remote
from adapters.imaging.api import ImagingApi
from adapters.imaging.client import ImagingClient
from adapters.imaging.dialect import Dialect
from adapters.imaging.listing import ListingReader
from tests.site import backlog
from tests.world import change, due

DAYS = [date(2025, 3, day) for day in (1, 2, 3)]


@pytest.fixture(params=["fake", "sandbox"])
def imaging(request, world, start_site, stack):
    """The port, and the stand-in behind it. Claim n falls due on the nth of DAYS."""
    if request.param == "fake":
        world.queue(change(1), change(2))
        world.imaging.claims = due("05000001B", "05000002B", "05000003B")
        world.imaging.due_on = dict(enumerate(DAYS, start=1))
        return world.imaging, world.imaging

    contents = backlog(records=2, claims=3)
    for claim, day in zip(contents.claims, DAYS, strict=True):
        claim["DueDate"] = str(day)
    site = start_site(contents)
    remote = Remote("Imaging", "imaging", site.settings["imaging"]["url"])
    client = ImagingClient(stack.enter_context(connect(remote)))
    return ImagingApi(client, ListingReader(client, world.shutdown), Dialect()), site.imaging


@pytest.mark.parametrize(("is_exact", "ids"), [(True, [2]), (False, [1, 2])])
def test_a_listing_is_by_exact_date_or_cumulative(imaging, is_exact, ids):
    port, stand_in = imaging
    stand_in.lists_exact_date = is_exact
    assert [claim.id for claim in port.due_claims(DAYS[1])] == ids


def test_an_ignored_mark_is_accepted_and_has_no_effect(imaging):
    port, stand_in = imaging
    stand_in.ignores_marks_of.add(1)

    port.mark_retained([1, 2], "OB3P")
    for record_id in (1, 2):
        port.mark_processed(record_id)

    assert [claim.id for claim in port.due_claims(DAYS[2])] == [1, 3]
    assert [record.id for record in port.unprocessed(count_documents=True)] == [1]
