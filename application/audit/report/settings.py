"""Each change of settings or of release from one run of a job to its next, in words."""

import json
from collections.abc import Iterator, Mapping
from typing import Any

from application.audit.period.dating import Dated, Place
from application.audit.report.tables import Cell, Named, Part, Table
from domain.journal.run import Job, Started

_NOTE = (
    "Each run records its settings, less the secrets. A change is dated by the first run that had "
    "it; the journal cannot know who edited the file. A run's own options are not settings."
)
_COLUMNS = ("First used", "Job", "Change", "Run", "Run as")
_SETTINGS_OF = {
    Job.KEYWORDS: Job.KEYWORDS,
    Job.RESEND: Job.KEYWORDS,
    Job.REPAIR: Job.KEYWORDS,
    Job.RETENTION: Job.RETENTION,
    Job.CONFIRM: Job.CONFIRM,
}


class SettingsChanges:
    def __init__(self) -> None:
        self.rows: list[tuple[Cell, ...]] = []
        self._last: dict[Job, Started] = {}

    def add(self, dated: Dated) -> None:
        event, time, place = dated
        if isinstance(event, Started) and (job := _SETTINGS_OF.get(event.job)):
            last, self._last[job] = self._last.get(job), event
            if last and place is Place.WITHIN:
                run, account = Named("run", event.run), event.identity.account
                self.rows += [
                    (time, event.job.value, change, run, account)
                    for change in _changes(last, event)
                ]

    def part(self) -> Part:
        return Part("Settings", [Table("Changes of settings", _NOTE, _COLUMNS, self.rows)])


def _changes(last: Started, now: Started) -> Iterator[str]:
    if last.identity.version != now.identity.version:
        yield f"The release changed from {last.identity.version} to {now.identity.version}."
    for section in last.settings | now.settings:
        old, new = last.settings.get(section), now.settings.get(section)
        if isinstance(old, Mapping) or isinstance(new, Mapping):
            yield from _differences(section, old, new)


def _differences(name: str, old: Any, new: Any) -> Iterator[str]:
    if old == new:
        return
    if all(value is None or isinstance(value, Mapping) for value in (old, new)):
        old, new = old or {}, new or {}
        for key in old | new:
            yield from _differences(f"{name}.{key}", old.get(key), new.get(key))
    elif old is None:
        yield f"{name} was not set, and is now {_shown(new)}."
    elif new is None:
        yield f"{name} was {_shown(old)}, and is no longer set."
    else:
        yield f"{name} changed from {_shown(old)} to {_shown(new)}."


def _shown(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)
