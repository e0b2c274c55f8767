"""What a request asks for, whether in its address or in a form that was posted."""

from dataclasses import fields

from flask import request

from application.audit.filters import Filters
from application.errors import ArgumentError
from application.verification.seals import Anchors

_LARGEST_FORM_MB = 32  # years of a job's log, and more than a browser edits with ease
LARGEST_FORM = _LARGEST_FORM_MB * 2**20
TOO_LARGE = (
    f"A form takes up to {_LARGEST_FORM_MB} MB, so nothing was checked. Paste only the log's "
    '"Run:" and "Seal:" lines, or give the file to the command\'s option --log.'
)


def asked_number(name: str) -> int | None:
    text = request.values.get(name, "").strip()
    if not text:
        return None
    if not (text.isdecimal() and len(text) <= 18):
        raise ArgumentError(f'{name} must be a whole number, not "{text}".')
    return int(text)


def typed_filters() -> dict[str, str]:
    """The filters as they stand in the form, right or wrong."""
    texts = {field.name: request.values.get(field.name, "").strip() for field in fields(Filters)}
    return {name: text for name, text in texts.items() if text}


def asked_filters() -> Filters:
    """Raises ArgumentError if they cannot be meant."""
    texts = {name: text for name, text in typed_filters().items() if name != "record"}
    filters = Filters(record=asked_number("record"), **texts)
    filters.check()
    return filters


def pasted_seals() -> Anchors:
    """Bare seals or a whole log. Raises ArgumentError at anything that is nearly a seal."""
    return Anchors.from_text(request.values.get("seals", ""))
