"""Inspects a site's JMESPath for the ways in which it could hide a misspelt name.

JMESPath gives null for a name that is not there. `||`, `not_null` and `to_string` then turn that
null into a value, and a projection such as `Updates[*].Row` silently leaves the entry out.
"""

from collections.abc import Iterator
from typing import Any, cast

import jmespath
from jmespath.exceptions import JMESPathError, JMESPathTypeError
from jmespath.visitor import TreeInterpreter

from application.errors import SettingsError

Node = dict[str, Any]  # of the tree that jmespath parses an expression into

_PROJECTIONS = {"projection", "value_projection", "filter_projection"}
_PATH_STEPS = {"field", "subexpression", "index_expression", "index", "identity"}
_LIST_STEPS = {*_PATH_STEPS, *_PROJECTIONS, "flatten", "slice", "pipe", "current"}


class Expression:
    """One compiled JMESPath expression."""

    def __init__(self, setting: str, text: str) -> None:
        try:
            compiled = jmespath.compile(text)
            compiled.search({})  # finds a misspelt function
        except JMESPathTypeError:
            pass  # only the empty object was wrong
        except JMESPathError as error:
            cause = str(error).partition("\n")[0].rstrip(":")
            raise SettingsError(
                f"{setting} is neither a plain name nor JMESPath ({cause}). A name with other "
                """signs in it takes double quotes, as in '"odd (name)"'."""
            ) from None
        self.search = compiled.search
        self._tree = cast(Node, compiled.parsed)
        steps = list(_steps(self._tree))
        kinds = {step["type"] for step in steps}
        if "multi_select_dict" in kinds:
            raise SettingsError(
                f"{setting} builds an object with {{...}}, which would hide a field that is "
                "missing. Name each field in [imaging.fields] instead."
            )
        self.is_path = kinds <= _PATH_STEPS
        self.is_projected_path = kinds <= _LIST_STEPS
        # The part of each projection that is applied to every entry.
        self._per_entry = {id(s["children"][1]) for s in steps if s["type"] in _PROJECTIONS}

    def drops_entries(self, holder: Any) -> bool:
        """Whether a projection finds nothing in some entry. One that a filter rejects is fine."""
        if not self._per_entry:
            return False
        search = _WatchedSearch(self._per_entry)
        try:
            search.visit(self._tree, holder)
        except (ValueError, TypeError, RecursionError):
            return False  # the value is unreadable, which is reported where it is read
        return search.has_dropped


class _WatchedSearch(TreeInterpreter):
    """A search that notes whether any of the given nodes gave null."""

    def __init__(self, watched: set[int]) -> None:
        super().__init__()
        self.has_dropped = False
        self._watched = watched

    def visit(self, node: Any, *args: Any, **kwargs: Any) -> Any:
        found = super().visit(node, *args, **kwargs)
        self.has_dropped |= found is None and id(node) in self._watched
        return found


def _steps(node: Node) -> Iterator[Node]:
    """Yields each node that shapes the result. A filter's condition only chooses among entries."""
    yield node
    is_filter = node["type"] == "filter_projection"
    for child in node["children"][:2] if is_filter else node["children"]:
        if isinstance(child, dict):  # a slice's children are numbers
            yield from _steps(child)
