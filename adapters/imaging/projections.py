"""JMESPath's projections, which silently leave out each entry in which they find nothing."""

from collections.abc import Iterator
from typing import Any, cast

import jmespath
from jmespath.visitor import TreeInterpreter

Node = dict[str, Any]

_PROJECTIONS = ("projection", "value_projection", "filter_projection")


class Projections:
    """Those of one expression. An entry that a filter turns down is not dropped."""

    def __init__(self, expression: str) -> None:
        self._tree = cast(Node, jmespath.compile(expression).parsed)
        self._per_entry = set(map(id, _per_entry(self._tree)))

    def drop_entries_of(self, holder: Any) -> bool:
        if not self._per_entry:
            return False
        search = _Search(self._per_entry)
        try:
            search.visit(self._tree, holder)
        except (ValueError, TypeError, RecursionError):
            return False  # the value is unreadable, which is told where it is read
        return search.has_dropped


class _Search(TreeInterpreter):
    def __init__(self, per_entry: set[int]) -> None:
        super().__init__()
        self.has_dropped = False
        self._per_entry = per_entry

    def visit(self, node: Any, *args: Any, **kwargs: Any) -> Any:
        found = super().visit(node, *args, **kwargs)
        self.has_dropped |= found is None and id(node) in self._per_entry
        return found


def _per_entry(node: Node) -> Iterator[Node]:
    """The part of each projection that is applied to every entry."""
    if node["type"] in _PROJECTIONS:
        yield node["children"][1]
    for child in node["children"]:
        if isinstance(child, dict):  # a slice's are numbers
            yield from _per_entry(child)
