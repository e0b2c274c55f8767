"""The report's Settings sheet: the settings in force, and each change from run to run."""

import json
import re
from collections.abc import Iterator, Mapping
from typing import Any

from application.audit.period import Dated, Place
from application.audit.report.tables import Cell, Reference, Section, Table
from domain.journal.run import Job, Started
from domain.journal.seal import Sealed

_NOTE = (
    "Each run records its settings, less the secrets. A change is dated by the first run that had "
    "it; the journal cannot know who edited the file. A run's own options are not settings."
)
_IN_FORCE = "As each job's last run had them."
_COLUMNS = ("First used", "Job", "Change", "Run", "Run as")
_FRACTION = re.compile(r"[0-9]+\.(0|[0-9]*[1-9])")  # a run records 60.0 as text, and 60 as a number
_SETTINGS_OF = {
    Job.KEYWORDS: Job.KEYWORDS,
    Job.RESEND: Job.KEYWORDS,
    Job.REPAIR: Job.KEYWORDS,
    Job.RETENTION: Job.RETENTION,
    Job.CONFIRM: Job.CONFIRM,
}


class SettingsHistory:
    """Compares each run's recorded settings and release with those of the job's run before it."""

    def __init__(self) -> None:
        self.changes: list[tuple[Cell, ...]] = []
        self._releases: dict[Job, str] = {}
        self._settings: dict[Job, dict[str, Any]] = {}
        self._unsealed: dict[str, Started] = {}
        self._is_signing: bool | None = None

    def add(self, dated: Dated) -> None:
        event, time, place = dated.step.event, dated.time, dated.place
        if isinstance(event, Started):
            self._unsealed[event.run] = event
            start, changes = event, list(self._changes_at(event))
        elif isinstance(event, Sealed) and event.run in self._unsealed:
            start, changes = self._unsealed.pop(event.run), list(self._signing_at(event))
        else:
            return
        if place is Place.WITHIN:
            run, account = Reference("run", start.run), start.identity.account
            self.changes += [(time, start.job.value, change, run, account) for change in changes]

    def _changes_at(self, start: Started) -> Iterator[str]:
        if not (job := _SETTINGS_OF.get(start.job)):
            return
        release = start.identity.version
        last_release, self._releases[job] = self._releases.get(job, release), release
        if last_release != release:
            yield f"The release changed from {last_release} to {release}."
        if now := start.settings:  # a run that stopped at its settings has none
            last, self._settings[job] = self._settings.get(job, now), now
            for section in last | now:
                old, new = last.get(section), now.get(section)
                if isinstance(old, Mapping) or isinstance(new, Mapping):
                    yield from _differences(section, old, new)

    def _signing_at(self, seal: Sealed) -> Iterator[str]:
        was_signing, self._is_signing = self._is_signing, seal.signature is not None
        if was_signing is not None and was_signing != self._is_signing:
            yield f"The signing of seals {'ended' if was_signing else 'began'}."

    def part(self) -> Section:
        in_force: list[tuple[Cell, ...]] = [
            (job.value, name, value)
            for job, settings in self._settings.items()
            for name, value in (("release", self._releases[job]), *_flattened(settings))
        ]
        tables = [
            Table("Changes of settings", _NOTE, _COLUMNS, self.changes),
            Table("Settings in force at the end", _IN_FORCE, ("Job", "Setting", "Value"), in_force),
        ]
        return Section("Settings", tables)


def _flattened(table: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, str]]:
    """Each setting by its dotted name. What lies outside any section is a run's own option."""
    for name, value in table.items():
        if isinstance(value, Mapping):
            yield from _flattened(value, f"{prefix}{name}.")
        elif prefix and _as_meant(value) is not None:
            yield prefix + name, _shown(_as_meant(value))


def _differences(name: str, old: Any, new: Any) -> Iterator[str]:
    old, new = _as_meant(old), _as_meant(new)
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


def _as_meant(value: Any) -> Any:
    """Makes equal the spellings of one value: 60 and "60.0", or an empty list and no value."""
    if isinstance(value, str) and _FRACTION.fullmatch(value):
        return int(number) if (number := float(value)).is_integer() else number
    return None if value == [] else value


def _shown(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)
