"""A listed claim that is due for retention."""

from typing import Any

from adapters.imaging.dates import close_date
from adapters.imaging.dialect import Dialect
from adapters.imaging.fields import Fields
from application.errors import CallError
from domain.journal.history import Delivery
from domain.retention.claims import DueClaim


def read_claim(claim_id: int, items: list[dict[str, Any]], dialect: Dialect) -> DueClaim:
    """`items` holds each appearance of the id in the listing."""
    rows = [Fields(item, dialect.claim, []) for item in items]
    # A row whose number cannot be told is given a blank one, which fails its own batch.
    numbers = {row.key("ClaimNumber") or "" for row in rows}
    if len(numbers) > 1:
        message = f"Imaging listed retention id {claim_id} twice, with different claim numbers"
        raise CallError(message, Delivery.IN_DOUBT)
    number = "" if any(row.problems for row in rows) else numbers.pop()
    return DueClaim(claim_id, number, close_date(rows[0].raw("CloseDate")))
