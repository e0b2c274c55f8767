"""These functions treat text as .NET does, so that results match those of the legacy jobs."""

import re

# Char.IsWhiteSpace. Python's own list adds U+001C to U+001F, which would make a value of one
# stray control character blank, and so a deletion.
WHITE_SPACE = (
    "\t\n\v\f\r \x85\xa0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009"
    "\u200a\u2028\u2029\u202f\u205f\u3000"
)
INT32 = range(-(2**31), 2**31)

_INTEGER = re.compile(r"([+-]?)0*([0-9]{1,10})")
_OUTSIDE_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def trim(text: str | None) -> str:
    return (text or "").strip(WHITE_SPACE)


def is_blank(text: str | None) -> bool:
    return not (text and text.strip(WHITE_SPACE))


def upper(text: str) -> str:
    """Capitalises each character to exactly one (INF-008), so `Weißmann` becomes `WEIßMANN`."""
    return text.upper() if text.isascii() else "".join(map(_upper_character, text))


def _upper_character(character: str) -> str:
    # Where the capital is two letters, a few Greek letters have a one-letter title form.
    return next(c for c in (character.upper(), character.title(), character) if len(c) == 1)


def canonical(text: str | None) -> str:
    """The form in which names and keys are compared: trimmed, in any letter case (INF-005)."""
    text = (text or "").strip(WHITE_SPACE)
    return text.upper() if text.isascii() else upper(text)


def same_value(one: str | None, other: str | None) -> bool:
    """Null, empty and blank are equal; other values are compared untrimmed (INF-007)."""
    return (is_blank(one) and is_blank(other)) or upper(one or "") == upper(other or "")


def parse_int32(text: str) -> int | None:
    """Parses as Int32.TryParse does: an optional sign and ASCII digits, with any padding."""
    match = _INTEGER.fullmatch(trim(text))
    if match is None:
        return None
    number = int(match[1] + match[2])
    return number if number in INT32 else None


def outside_xml(text: str) -> str | None:
    """The code point of the first character that XML 1.0 cannot carry, if there is one."""
    match = _OUTSIDE_XML.search(text)
    return f"U+{ord(match[0]):04X}" if match else None
