"""These functions spell the commands that errors and `status` tell an operator to run."""

from collections.abc import Sequence
from datetime import date

ADOPT_COMMAND = 'onbase-sync adopt --reason "..."'
CHECK_COMMAND = "onbase-sync check"
CONFIRM_COMMAND = "onbase-sync confirm"
KEYWORDS_COMMAND = "onbase-sync keywords"


def retention_command(
    day: date | None = None,
    *,
    catch_up: bool = False,
    keep_going: bool = False,
    approve: int | None = None,
) -> str:
    options = {
        f"--date {day}": day,
        "--catch-up": catch_up,
        "--keep-going": keep_going,
        f"--approve {approve}": approve,
    }
    return " ".join(["onbase-sync retention", *(text for text, given in options.items() if given)])


def dismiss_command(record_id: int) -> str:
    return f'onbase-sync dismiss {record_id} --reason "..."'


def resend_command(record_ids: Sequence[int]) -> str:
    return f'onbase-sync resend --record {" ".join(map(str, record_ids))} --reason "..."'


def named_records(record_ids: Sequence[int]) -> str:
    """For example, "records 2, 3 and 7"."""
    *others, last = map(str, record_ids)
    return f"records {', '.join(others)} and {last}" if others else f"record {last}"


def resolve_commands(batch: str) -> tuple[str, str]:
    return (
        f'onbase-sync resolve {batch} --archived DOCUMENT_ID --reason "..."',
        f'onbase-sync resolve {batch} --not-archived --reason "..."',
    )
