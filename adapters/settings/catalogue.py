"""Every section that a settings file may have, by its name."""

from adapters.settings.imaging import ImagingSection
from adapters.settings.readback import ReadBackSection
from adapters.settings.sections import (
    EnvironmentSection,
    JournalSection,
    KeywordsSection,
    RetentionSection,
    Section,
)

SECTIONS: dict[str, type[Section]] = {
    section.NAME: section
    for section in (
        JournalSection,
        ImagingSection,
        KeywordsSection,
        RetentionSection,
        ReadBackSection,
        EnvironmentSection,
    )
}
