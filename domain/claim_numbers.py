"""When two claim numbers mean one claim: other spellings, and renumberings."""

from collections.abc import Iterable

from domain.text import canonical


def normalised_claim_number(number: str) -> str:
    """The number without what people and spreadsheets change when they copy it.

    That is letter case, spaces, punctuation and leading zeros: `05-000012-b` becomes `5000012B`.
    """
    return "".join(filter(str.isalnum, canonical(number))).lstrip("0")


def claim_digits(number: str) -> str:
    """What all spellings of a number share, with or without its letters. The index goes by this."""
    normalised = normalised_claim_number(number)
    return "".join(filter(str.isdigit, normalised)).lstrip("0") or normalised


class ConnectedNumbers:
    """The claim numbers that renumberings connect, in either direction and through any chain.

    If A became B, and C was later merged into B, then A, B and C are all connected.
    """

    def __init__(self) -> None:
        # Each group maps its normalised numbers to their spellings, and all of them share it.
        self._group_of: dict[str, dict[str, str]] = {}

    def connect(self, numbers: Iterable[str]) -> None:
        """Takes the old and new numbers of one renumbering."""
        groups = [
            self._group_of.setdefault(normalised, {normalised: canonical(number)})
            for number in numbers
            if (normalised := normalised_claim_number(number))
        ]
        largest = max(groups, key=len, default={})
        for group in groups:
            if group is not largest:
                largest.update(group)
                self._group_of.update(dict.fromkeys(group, largest))

    def others(self, number: str) -> list[str]:
        """The other numbers of the same claim, as Imaging spelt them."""
        own = normalised_claim_number(number)
        group = self._group_of.get(own, {})
        return sorted(spelling for normalised, spelling in group.items() if normalised != own)
