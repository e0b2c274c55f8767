"""The `[imaging]` section. What its routes and fields mean is for the Imaging adapter to judge."""

from typing import Annotated, Any

from pydantic import AfterValidator, Field

from adapters.settings.sections import RemoteSection
from adapters.settings.values import Boolean, visible_text

_SENT_AS_WRITTEN = ("body", "each")


def _text_or_table(value: Any) -> Any:
    if isinstance(value, str):
        visible_text(value)
    elif isinstance(value, dict):
        for name, inner in value.items():
            if name.lower() not in _SENT_AS_WRITTEN:
                _text_or_table(inner)
    return value


TextOrTable = Annotated[Any, AfterValidator(_text_or_table)]


class ImagingSection(RemoteSection):
    NAME, SYSTEM = "imaging", "Imaging"

    omits_nulls: Boolean = False
    routes: dict[str, TextOrTable] = Field(default_factory=dict)
    fields: dict[str, TextOrTable] = Field(default_factory=dict)
