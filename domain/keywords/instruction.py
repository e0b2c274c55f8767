"""An instruction is the content of one keyword call to OnBase (OP-005)."""

from dataclasses import dataclass

from domain.keys import Key


@dataclass(frozen=True, slots=True, eq=False)
class Instruction:
    """An instruction sets `keyword` to `value` on the documents `custom_query` finds by `key`.

    A value of None deletes the keyword (BR-OBKS-007). The count and the policy are what Imaging
    said of those documents. They are not sent, and two instructions are equal if their requests
    are.
    """

    custom_query: str
    key: Key
    keyword: str
    value: str | None
    document_count: int | None = None
    policy: str | None = None  # for a call by claim, the policy that its update names

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Instruction) and self._request == other._request

    def __hash__(self) -> int:
        return hash(self._request)

    @property
    def _request(self) -> tuple[str | None, ...]:
        return self.custom_query, self.key.type, self.key.value, self.keyword, self.value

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
