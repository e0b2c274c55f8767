"""Each keyword's last value for one key, and what became of it."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime

from application.audit.context import basis_in
from application.audit.one_key.fates import Change
from application.audit.one_key.parts import OneKey, amended
from application.audit.one_key.withholding import WITHHELD
from application.audit.sentences.records import quoted
from application.audit.standings import holds_others_back
from application.index import read_back_tag
from application.ports.journal import Entry, JournalReader, Selection
from application.wording import counted
from domain.journal.history import Step
from domain.keys import Key, KeyType
from domain.keywords.events import AnyRecordEvent, Failed
from domain.keywords.flags import resolve
from domain.keywords.readback.events import AnyReadBackEvent
from domain.keywords.records import Record
from domain.text import canonical, is_blank, same_value, upper


@dataclass(frozen=True)
class KeywordStanding:
    keyword: str
    value: str
    fate: str
    tone: str
    record: int

    def __str__(self) -> str:
        return f"{self.keyword}: {self.value} (record {self.record}), {self.fate}."


@dataclass(frozen=True)
class _Seen:
    change: Change
    shown: Record
    key: Key
    is_for_others: bool
    appeared: int  # a correction keeps its record's place


class Changes:
    def __init__(self, journal: JournalReader, one_key: OneKey) -> None:
        self._journal = journal
        self._one_key = one_key
        self._all: list[_Seen] = []
        self._current: dict[int, _Seen] = {}
        self._of_others: dict[int, tuple[Key, str]] = {}  # by record, with its keyword

    def follow(self, entry: Entry) -> None:
        (stored, event), basis = entry, basis_in(entry.event)
        if not isinstance(event, AnyRecordEvent):
            return
        seen, appeared = self._current.get(event.record_id), stored.position
        if isinstance(basis, Record) and not (seen and basis.is_same_change(seen.change.received)):
            if seen and not seen.change.is_over:
                seen.change.replace()
                appeared = seen.appeared
            self._current.pop(event.record_id, None)
            seen = self._begin(basis, appeared)
        if seen:
            if isinstance(event, Failed) and event.step is Step.DECIDE:
                event = amended(event, cause=self._one_key.without_others(event.cause))
            seen.change.follow(stored.position, event)

    def keys(self) -> list[Key]:
        return [*(key for key, _ in self._of_others.values()), *(seen.key for seen in self._all)]

    def keywords_of_others(self) -> list[str]:
        """One for each record that names this key, and updates only other keys."""
        return [keyword for _, keyword in self._of_others.values()]

    def last_of_each(self, before: datetime | None) -> Iterator[tuple[str, KeywordStanding]]:
        """Each doc type group has documents of its own, and so a last value of its own."""
        groups: dict[tuple[str, str, KeyType], list[_Seen]] = {}
        for seen in sorted(self._all, key=lambda seen: seen.appeared):
            keyword, group = canonical(seen.shown.keyword), canonical(seen.shown.doc_type_group)
            groups.setdefault((keyword, group, seen.key.type), []).append(seen)
        for (keyword, group, _), seens in sorted(groups.items()):
            is_alone = not any(k == keyword and g != group for k, g, _ in groups)
            name = keyword or "An unnamed keyword"
            yield keyword, self._last(name if is_alone else f"{name} ({group})", seens, before)

    def _begin(self, change: Record, appeared: int) -> _Seen | None:
        _, asked, shown, _ = self._one_key.view_of(change)
        if asked is None:
            return None
        if not self._one_key.owns(change):
            self._of_others[change.id] = asked, canonical(change.keyword)
            return None
        keys = list(dict.fromkeys(update.keys.query for update in change.updates))
        own = [key for key in keys if self._one_key.reaches(change, key)]
        for_others = any(keys) and not own
        seen = _Seen(Change(change, own or keys or [None]), shown, asked, for_others, appeared)
        self._all.append(seen)
        self._current[change.id] = seen
        return seen

    def _last(self, name: str, seens: list[_Seen], before: datetime | None) -> KeywordStanding:
        last = seens[-1]
        behind = last.change.held_behind
        if behind is not None and not holds_others_back(self._journal, behind, before):
            last.change.release()
        fates = self._read_back(last, before).fates()
        words = "; ".join(
            f"{n:,} {f.words}" if len(fates) > 1 else f.words for f, n in fates.items()
        )
        if last.is_for_others:
            words = f"for {counted(fates.total(), 'other key')}: {words}"
        if not any(fate.has_arrived for fate in fates):
            earlier = (s for s in reversed(seens[:-1]) if self._has_arrived(s, before))
            if seen := next(earlier, None):
                words += (
                    f". Before it, OnBase accepted {_value(seen.shown)} (record {seen.shown.id})"
                )
        tone = next(iter(fates)).tone if len(fates) == 1 else "Unknown"
        return KeywordStanding(name, _value(last.shown), words, tone, last.shown.id)

    def _has_arrived(self, seen: _Seen, before: datetime | None) -> bool:
        return any(fate.has_arrived for fate in self._read_back(seen, before).fates())

    def _read_back(self, seen: _Seen, before: datetime | None) -> Change:
        record = seen.change.received
        value = resolve(record.keyword or "", record.new_value)
        findings = Selection(subject_tag=read_back_tag(record.id), before=before)
        for stored, event in self._journal.entries(findings):
            if isinstance(event, AnyReadBackEvent):
                call = event.instruction
                if call.keyword == record.keyword and same_value(call.value, value):
                    seen.change.read_back(stored.position, event)
        return seen.change


def _value(record: Record) -> str:
    """As OnBase is sent it."""
    if record.defect:
        return "a value that cannot be trusted"
    value = resolve(record.keyword or "", record.new_value)
    if value is None or is_blank(value):
        return "no value"
    return quoted(value if WITHHELD in value else upper(value))
