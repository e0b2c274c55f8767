"""The `[imaging]` section."""

from pydantic import Field

from adapters.settings.sections import RemoteSection
from adapters.settings.values import Boolean, Text


class ImagingSection(RemoteSection):
    NAME, SYSTEM = "imaging", "Imaging"

    omits_nulls: Boolean = False
    routes: dict[str, Text] = Field(default_factory=dict)
    fields: dict[str, Text] = Field(default_factory=dict)
