"""The sandbox's keyword types. The last word of a name decides how its values are shown."""

from contextlib import suppress
from datetime import datetime
from decimal import Decimal

from adapters.sandbox.backlog import Item

_DATA_TYPES = {"DATE": "Date", "AMOUNT": "Currency"}
_LONGEST_TEXT = 250


def description(name: str) -> Item:
    """A KeywordType of the Document API, less its id."""
    data_type = _DATA_TYPES.get(_last_word(name), "Alphanumeric")
    text = {
        "caseOptions": "Uppercase",
        "maximumLength": _LONGEST_TEXT,
        "storageOptions": "DualTable",
    }
    return {
        "systemName": name.title(),
        "name": name.title(),
        "dataType": data_type,
        "usedForRetrieval": True,
        "invisible": False,
        "isSecurityMasked": _last_word(name) == "SSN",
    } | ({"alphanumericSettings": text} if data_type == "Alphanumeric" else {})


def shown(name: str, value: str) -> str:
    with suppress(ValueError, ArithmeticError):
        match _last_word(name):
            case "SSN":
                return "X" * len(value)
            case "DATE":
                return datetime.strptime(value, "%m/%d/%Y").date().isoformat()  # noqa: DTZ007
            case "AMOUNT":
                return f"{Decimal(value.replace('$', '').replace(',', '')):.2f}"
    return value[:_LONGEST_TEXT]


def _last_word(name: str) -> str:
    return name.rpartition(" ")[2]
