"""Decides whether a reply with a success status nevertheless reports a failure.

An in-house API often answers 200 with a body such as `false` or `{"Success": false}`. Names match
in any letter case.
"""

import re
from typing import Any

_YES = {"true", "y", "yes", "ok", "success", "succeeded", "successful"}
_NO = {
    "false", "fail", "failed", "failure", "error", "unsuccessful", "rejected", "refused", "denied",
    "notfound", "badrequest", "internalservererror",
}  # fmt: skip
_NOTHING = {"", "none", "null", "false", "0", "n", "no", "ok", "noerror"}

_FLAGS = {"success", "succeeded", "successful", "successflag", "successstatuscode", "ok"}
_DONE = {"marked", "processed", "updated", "done"}
_ERRORS = {
    "error", "errors", "errorcode", "errormessage", "errormessages", "exceptionmessage", "failure",
}  # fmt: skip
_STATUSES = {"status", "statuscode", "outcome", "resultcode"}
# WCF names its envelope after the operation: MarkProcessedResult.
_ENVELOPE = re.compile(r".*results?|(return)?value|\$values|data|d|response|payload|items")
_COMPLAINT = re.compile(r"\s*(error|failed|failure)\b", re.IGNORECASE)
_MAX_DEPTH = 4


def yes_or_no(value: Any) -> bool | None:
    """Reads a flag or a count of rows as yes or no. Returns None for anything else."""
    word = _word(value)
    if word.removeprefix("-").isdecimal():
        return not word.startswith("-") and word.strip("0") != ""
    if word in _YES:
        return True
    return False if _is_no(value) or word in ("n", "no") else None


def says_no(answer: Any, depth: int = _MAX_DEPTH) -> bool:
    """Whether a mark's answer, or anything in its envelopes, says that the mark failed.

    A bare number is no refusal: 0 is as often a return code as a count of rows.
    """
    if isinstance(answer, list):
        return depth > 0 and any(says_no(entry, depth - 1) for entry in answer)
    if not isinstance(answer, dict):
        return _is_no(answer)
    fields = _fields(answer)
    return (
        reports_failure(answer, depth=0)
        or _is_filled(fields.get("failed"))
        or any(yes_or_no(fields[name]) is False for name in _DONE & fields.keys())
        or (depth > 0 and any(says_no(inner, depth - 1) for inner in _enclosed(fields)))
    )


def reports_failure(answer: Any, depth: int = _MAX_DEPTH) -> bool:
    """Whether an answer's envelopes report a failure.

    The entries are not judged, since a listing may well hold `"Processed": false`.
    """
    if not isinstance(answer, dict):
        return False
    fields = _fields(answer)
    flags = [yes_or_no(fields[name]) for name in _FLAGS & fields.keys()]
    has_error = any(_is_filled(fields[name]) for name in _ERRORS & fields.keys())
    return (
        False in flags
        or (has_error and True not in flags)  # beside a yes, it is a warning
        or any(_is_bad_status(fields[name]) for name in _STATUSES & fields.keys())
        or (depth > 0 and any(reports_failure(inner, depth - 1) for inner in _enclosed(fields)))
    )


def _enclosed(fields: dict[str, Any]) -> list[Any]:
    return [value for name, value in fields.items() if _ENVELOPE.fullmatch(name)]


def _is_no(value: Any) -> bool:
    return _word(value) in _NO or (isinstance(value, str) and bool(_COMPLAINT.match(value)))


def _is_bad_status(value: Any) -> bool:
    word = _word(value)
    return _is_no(value) or (len(word) == 3 and "400" <= word <= "599")


def _is_filled(error: Any) -> bool:
    if isinstance(error, dict):
        return any(
            _is_filled(value) for name, value in error.items() if name not in ("$id", "$type")
        )
    if isinstance(error, list):
        return any(map(_is_filled, error))
    return _word(error) not in _NOTHING


def _fields(answer: dict[str, Any]) -> dict[str, Any]:
    """`IsSuccess`, `was_successful` and `HasErrors` are spellings of one word each."""
    return {re.sub("^(is|was|has)", "", _word(name)): value for name, value in answer.items()}


def _word(value: Any) -> str:
    if isinstance(value, list | dict):
        return "?"
    return str(value).lower().replace("_", "").replace(" ", "")
