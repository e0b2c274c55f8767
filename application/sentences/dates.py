"""A retention date's events in plain words."""

from typing import assert_never

from application.wording import counted
from domain.retention import dates


def describe(event: dates.AnyDateEvent) -> str:
    match event:
        case dates.Approved():
            return f"{event.account} approved up to {counted(event.limit, 'claim')} for this run."
        case dates.DateListed():
            return f"The run took on {counted(event.claims, 'claim')} that Imaging listed."
        case dates.Braked(limit=limit):
            return (
                f"The brake stopped the run: {counted(event.claims, 'claim')} to archive, over the "
                f"limit of {limit.claims:,} ({limit.basis}). Nothing was sent or marked."
            )
        case dates.Deferred():
            return "The run was stopped before it had listed the date, and left it to the next run."
        case dates.Abandoned():
            return f"Closed unsent: it was run under a wrong clock, and today is {event.today}."
        case dates.Missed():
            claims = counted(event.claims, "claim")
            return f"No run has completed this date, and Imaging lists {claims} for it alone."
        case dates.Completed():
            return "None of its claims is left for a run of this date to archive."
        case _:
            assert_never(event)
