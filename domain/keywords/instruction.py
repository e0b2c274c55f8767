"""One keyword call to OnBase (OP-005)."""

from dataclasses import dataclass, field

from domain.keys import Key


@dataclass(frozen=True, slots=True)
class Instruction:
    """Set `keyword` to `value` on the documents that `custom_query` finds by `key`.

    No value deletes the keyword (BR-OBKS-007). The count is only shown: two instructions that
    differ in nothing else are the same call.
    """

    custom_query: str
    key: Key
    keyword: str
    value: str | None
    document_count: int | None = field(default=None, compare=False)

    @property
    def action(self) -> str:
        return "DELETE" if self.value is None else "ADD"

    def __str__(self) -> str:
        change = (
            f"delete {self.keyword} from"
            if self.value is None
            else f'set {self.keyword} to "{self.value}" on'
        )
        return f'{change} the documents of {self.key} (custom query "{self.custom_query}")'
