"""This module makes up the work that the sandbox's Imaging has queued, or reads it from a file."""

import json
import random
from dataclasses import dataclass, field
from datetime import date, datetime, timedelta
from pathlib import Path
from typing import Any

Item = dict[str, Any]

KEY_FIELDS = {
    "ClaimNumber": "CLAIM NUMBER",
    "PolicyNumber": "POLICY NUMBER",
    "AgencyNumber": "AGENCY NUMBER",
    "GroupAcronym": "GROUP ACRONYM",
}
_SURNAMES = ("Lee", "Okafor", "García", "Weißmann", "O'Brien", "Nguyen", "Sørensen", "Patel")
_FIRMS = ("Alder & Pine", "Cascade Timber", "Harbor Freight Lines", "Rogue Valley Farms")
# Each row is a kind of change: its percentage, key field, doc type group, keyword and values.
_CHANGES: tuple[tuple[int, str, str, str, tuple[str | None, ...]], ...] = (
    (30, "ClaimNumber", "CLAIMS", "ADJUSTER", (*_SURNAMES, "", None)),
    (15, "ClaimNumber", "CLAIMS", "CLAIM SECURED FLAG", ("R", "T", "N", None)),
    (10, "ClaimNumber", "CLAIMS", "CLAIM EXPOSURE FLAG", ("0", "1", "2", None)),
    (15, "PersonId", "CLAIMS", "CLAIMANT LAST NAME", _SURNAMES),
    (12, "PolicyNumber", "POLICY", "UNDERWRITER", (*_SURNAMES, "")),
    (8, "PolicyNumber", "POLICY", "POLICY SECURED FLAG", ("S", "", None)),
    (6, "AgencyNumber", "AGENCY", "AGENCY NAME", _FIRMS),
    (4, "GroupAcronym", "GROUP", "GROUP NAME", _FIRMS),
)
_KEY_FORMATS = {
    "ClaimNumber": "7{:06}A",
    "PersonId": "4{:05}",
    "PolicyNumber": "8{:05}",
    "AgencyNumber": "A{:04}",
    "GroupAcronym": "GRP{}",
}


class BacklogError(ValueError):
    """The user's backlog file cannot be used."""


@dataclass
class Backlog:
    """This is the data that the sandbox starts with, as the JSON that Imaging would serve."""

    records: list[Item] = field(default_factory=list)
    claims: list[Item] = field(default_factory=list)
    unknown_persons: list[str] = field(default_factory=list)
    documents: list[Item] = field(default_factory=list)  # already in OnBase


def value_of(item: Item, name: str) -> Any:
    """Returns a field's value. Like ASP.NET, it matches the name in any letter case."""
    if name in item:
        return item[name]
    return next((value for key, value in item.items() if key.lower() == name.lower()), None)


def updates_of(record: Item) -> list[Item]:
    updates = value_of(record, "KeywordUpdates")
    return [u for u in updates if isinstance(u, dict)] if isinstance(updates, list) else []


def generate(records: int, claims: int, seed: int) -> Backlog:
    """Makes up a backlog in which keys recur, and each change starts from the previous value."""
    rng = random.Random(seed)
    backlog = Backlog()
    current: dict[tuple[str, str], str | None] = {}
    documents: dict[str, int] = {}
    population = records // 2 + 1

    def update(key_field: str, key: str) -> Item:
        count = documents.setdefault(key, rng.choice((0, 1, 1, 2, 2, 3, 3, 4)))
        return dict.fromkeys(KEY_FIELDS) | {key_field: key, "DocumentCount": count}

    for record_id in range(1, records + 1):
        [(_, key_field, group, keyword, values)] = rng.choices(_CHANGES, [c[0] for c in _CHANGES])
        number = rng.randrange(population) + 1
        key = _KEY_FORMATS[key_field].format(number)
        if key_field == "PersonId":  # a person has one to three claims
            numbers = (
                _KEY_FORMATS["ClaimNumber"].format(number + n) for n in range(1 + number % 3)
            )
            updates = [update("ClaimNumber", claim) for claim in numbers]
            if number % 10 == 0:
                backlog.unknown_persons.append(key)
        else:
            updates = [update(key_field, key)]
        prior = current.get((key, keyword), rng.choice(values))
        new = current[key, keyword] = rng.choice(values)
        change = {"DocTypeGroup": group, "OnBaseKeyword": keyword, "PriorValue": prior}
        keys = dict.fromkeys(_KEY_FORMATS) | {key_field: key}
        backlog.records.append(
            {"Id": record_id, **change, "NewValue": new, **keys, "KeywordUpdates": updates}
        )
    rng.shuffle(backlog.records)

    for claim_id in range(1, claims + 1):
        closed = date(2016, 1, 1) + timedelta(days=rng.randrange(1200))
        number_text = f"{5_000_000 + claim_id:08}B"
        backlog.claims.append(
            {"Id": claim_id, "ClaimNumber": number_text, "CloseDate": f"{closed}T00:00:00"}
        )
    return backlog


def load(path: Path) -> Backlog:
    """Reads a backlog. Entries are served as written, so that a malformed one can be tried out."""
    try:
        document = json.loads(path.read_bytes())
    except OSError as error:
        raise BacklogError(f"{path} cannot be read: {error.strerror}.") from error
    except (ValueError, RecursionError) as error:
        raise BacklogError(f"{path} is not valid JSON in UTF-8: {error}.") from error

    lists = {"records": document} if isinstance(document, list) else document
    shape = (
        'a list of records, or an object with lists "records", "claims", "unknown_persons" and '
        '"documents"'
    )
    if not isinstance(lists, dict):
        raise BacklogError(f"{path} must hold {shape}.")
    backlog = Backlog()
    for name, entries in lists.items():
        if name.lower() not in vars(backlog) or not isinstance(entries, list):
            raise BacklogError(f'{path} has "{name}", but must hold {shape}.')
        vars(backlog)[name.lower()] += entries
    for name, entries in (("records", backlog.records), ("claims", backlog.claims)):
        for position, entry in enumerate(entries, start=1):
            if not isinstance(entry, dict) or id_of(entry) is None:
                raise BacklogError(f'{path}: entry {position} of "{name}" has no whole-number Id.')
    for position, claim in enumerate(backlog.claims, start=1):
        try:
            due_date_of(claim)
        except ValueError:
            raise BacklogError(
                f"{path}: the DueDate of claim {position} is no YYYY-MM-DD."
            ) from None
    for position, entry in enumerate(backlog.documents, start=1):
        if not _is_document(entry):
            raise BacklogError(
                f'{path}: document {position} needs a "DocTypeGroup" and an object "Keywords", '
                'and may have a list "Lacks".'
            )
    return backlog


def _is_document(entry: object) -> bool:
    return (
        isinstance(entry, dict)
        and bool(value_of(entry, "DocTypeGroup"))
        and isinstance(value_of(entry, "Keywords"), dict)
        and isinstance(value_of(entry, "Lacks") or [], list)
    )


def id_of(item: Item) -> int | None:
    text = str(value_of(item, "Id")).strip().removesuffix(".0")
    return int(text) if text.isdecimal() else None


def due_date_of(claim: Item) -> date | None:
    text = value_of(claim, "DueDate")
    return None if text is None else datetime.fromisoformat(str(text)).date()


def as_listed(claim: Item) -> Item:
    """Returns the claim without DueDate, which only the sandbox knows."""
    return {name: value for name, value in claim.items() if name.lower() != "duedate"}
