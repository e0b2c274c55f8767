"""One JSON object from ASP.NET, read field by field."""

import re
from typing import Any

from adapters.imaging.selectors import Selector
from adapters.imaging.values import MISSING

_WHOLE_NUMBER = re.compile(r"(-?[0-9]+)(?:\.0+)?")
_MOST_ID_DIGITS = 18
_DATES = ("CloseDate", "Queued")  # whatever is wrong with one, it stops nothing


class Names:
    """What the site calls each field of one kind of object."""

    def __init__(self, kind: str, selectors: dict[str, Selector], *, omits_nulls: bool) -> None:
        self.kind = kind
        self.setting = f"imaging.fields.{kind}"
        self.selectors = selectors
        self.lowered = {name: selector.text.lower() for name, selector in selectors.items()}
        self.expressions = {name: s for name, s in selectors.items() if not s.is_plain}
        self.must_keep_entries = [
            name for name in self.expressions if not omits_nulls and name not in _DATES
        ]

    def __getitem__(self, name: str) -> str:
        return self.selectors[name].text


class Fields:
    """Names match in any letter case. What cannot be read is None, with a line in `problems`."""

    def __init__(self, item: dict[str, Any], names: Names, problems: list[str]) -> None:
        self.problems = problems
        self.names = names
        self._item = item
        self._values = {name.lower(): value for name, value in item.items()}
        if len(self._values) < len(item):
            vital = {theirs for ours, theirs in names.lowered.items() if ours not in _DATES}
            for name, value in item.items():
                if name.lower() in vital and self._values[name.lower()] != value:
                    problems.append(f"{name} is given twice, with different values")
        if names.must_keep_entries:
            problems += [
                f"{names[name]} finds nothing in some entries: if a name is wrong, correct "
                f"{names.setting}.{name}; if the server leaves nulls out, set "
                "imaging.omits_nulls = true"
                for name in names.must_keep_entries
                if names.selectors[name].drops_entries(item)
            ]

    def raw(self, name: str) -> Any:
        value = self._values.get(self.names.lowered[name], MISSING)
        if value is MISSING and name in self.names.expressions:
            return self.names.expressions[name].evaluate(self._item)
        return value

    def text(self, name: str) -> str | None:
        return self._text(name, self.raw(name))

    def key(self, name: str) -> str | None:
        """A key that is the number 0 is absent. A decimal column's 7001.0 is the key 7001."""
        value = self.raw(name)
        if value is None or type(value) is str:
            return value
        if (text := self._text(name, value)) is None:
            return None
        whole = _WHOLE_NUMBER.fullmatch(text)
        key = whole[1] if whole else text
        return None if key == "0" else key

    def integer(self, name: str) -> int | None:
        whole = _WHOLE_NUMBER.fullmatch(str(self.raw(name)).strip())
        return int(whole[1]) if whole and len(whole[1]) <= _MOST_ID_DIGITS else None

    def _text(self, name: str, value: Any) -> str | None:
        if value is None or value is MISSING:
            return None
        if isinstance(value, str) or type(value) is int:
            return str(value)
        self.problems.append(f"{self.names[name]} is neither text nor a number")
        return None


def id_of(item: dict[str, Any], names: Names) -> int | None:
    value = item.get(names["Id"])
    if type(value) is int and 0 <= value < 10**_MOST_ID_DIGITS:  # spares reading each entry twice
        return value
    return Fields(item, names, []).integer("Id")
