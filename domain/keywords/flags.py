"""A flag is a keyword whose codes reach OnBase as Y or N (BR-OBKS-009).

The table is the setting `keywords.flags`. A record's events store its own entry, so that its
history means the same after the table has changed.
"""

from dataclasses import dataclass

from domain.masking import Masked
from domain.text import canonical

YES, NO = "Y", "N"


@dataclass(frozen=True, slots=True)
class Flag:
    """A flag lists either the codes that give Y or those that give N. Others give the opposite.

    Codes are in their canonical form, in which null is empty.
    """

    yes: tuple[str, ...] = ()
    no: tuple[str, ...] = ()
    secures: bool = False  # whether Y secures documents

    def translate(self, code: str | None) -> str:
        is_yes = canonical(code) in self.yes if self.yes else canonical(code) not in self.no
        answer = YES if is_yes else NO
        return Masked(answer) if isinstance(code, Masked) else answer


Flags = dict[str, Flag]  # by the keyword's canonical name


def default_flags() -> Flags:
    """Returns the legacy job's three flags. Events that store no table were made under these."""
    return {
        "CLAIM EXPOSURE FLAG": Flag(no=("0",)),
        "CLAIM SECURED FLAG": Flag(yes=("R", "T"), secures=True),
        "POLICY SECURED FLAG": Flag(no=("",), secures=True),
    }


def flags_for(keyword: str | None, flags: Flags) -> Flags:
    """Returns the table with only this keyword's entry, which is all that an event stores."""
    name = canonical(keyword)
    return {name: flags[name]} if name in flags else {}


def resolve(keyword: str | None, value: str | None, flags: Flags) -> str | None:
    """Translates a flag's code to Y or N. Any other keyword's value passes unchanged."""
    flag = flags.get(canonical(keyword))
    return flag.translate(value) if flag else value
