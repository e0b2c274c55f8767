"""The commands that errors and `status` tell an operator to run."""

from datetime import date

KEYWORDS_COMMAND = "onbase-sync keywords"


def retention_command(day: date | None = None) -> str:
    return "onbase-sync retention" + (f" --date {day}" if day else "")


def dismiss_command(record_id: int) -> str:
    return f'onbase-sync dismiss {record_id} --reason "..."'


def resolve_commands(batch: str) -> tuple[str, str]:
    return (
        f'onbase-sync resolve {batch} --archived DOCUMENT_ID --reason "..."',
        f'onbase-sync resolve {batch} --not-archived --reason "..."',
    )
