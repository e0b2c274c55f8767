"""How one key stands: its changes, each keyword's last value, its retention, and its problems.

Like the key's events (`key_events`), this holds no free text and no other key's values.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime
from typing import Self

from application.audit.filters import Filters
from application.audit.key_events import OneKey, Share
from application.ports.journal import JournalReader, Search
from application.sentences.records import quoted
from application.views.fold import Fold, Transition, view_of
from application.views.gaps import Gap, gaps_in
from application.views.problems import About, Problem, problems_among
from application.views.records import RecordView, Result, record_view
from application.views.runs import RunViews
from application.wording import counted, utc
from domain.journal.history import JournaledAggregate
from domain.keys import Key, KeyType
from domain.keywords.calls import CallStatus
from domain.keywords.instruction import Instruction
from domain.keywords.readback.aggregate import ReadBack
from domain.keywords.records import Record
from domain.keywords.sync import KeywordSync, RecordStatus
from domain.retention.batch import RetentionBatch
from domain.retention.holds import AnyHoldEvent, LegalHolds
from domain.text import canonical, is_blank, upper

_REPLACED = Result(CallStatus.SKIPPED, "not sent: Imaging put another change in its place")


@dataclass(frozen=True)
class KeyChangeLine:
    """One change of one keyword, and what became of it for this key."""

    record: int
    listed: datetime
    keyword: str
    group: str
    key_type: KeyType
    value: str
    record_status: RecordStatus
    status: CallStatus | None  # None if its calls fared differently
    result: str
    accepted_at: int | None  # see Result
    renumbers_from: str | None = None  # set, with the next, if it is a renumbering
    renumbers_to: str | None = None


@dataclass(frozen=True)
class KeywordStanding:
    """A keyword's newest change; and if that has not arrived, the last one that did."""

    name: str
    newest: KeyChangeLine
    arrived_before: KeyChangeLine | None

    def __str__(self) -> str:
        newest, before = self.newest, self.arrived_before
        line = f"{self.name}: {newest.value} (record {newest.record}), {newest.result}."
        if before is None:
            return line
        return f"{line} Before it, OnBase accepted {before.value} (record {before.record})."


@dataclass(frozen=True)
class Chapter:
    """The changes between two renumberings. Across one, a number may mean another claim."""

    heading: str | None
    changes: list[KeyChangeLine]

    @property
    def keywords(self) -> list[KeywordStanding]:
        """Each doc type group has documents of its own, and so a last value of its own."""
        by_target: dict[tuple[str, str, KeyType], list[KeyChangeLine]] = {}
        for line in self.changes:
            by_target.setdefault((line.keyword, line.group, line.key_type), []).append(line)
        groups = Counter(keyword for keyword, _ in {target[:2] for target in by_target})
        return [
            _last_of(keyword if groups[keyword] == 1 else f"{keyword} ({group})", lines)
            for (keyword, group, _), lines in sorted(by_target.items())
        ]


def _last_of(name: str, lines: list[KeyChangeLine]) -> KeywordStanding:
    """Takes the lines in the order of their records, which is the order of Imaging's changes."""
    arrived = [line for line in lines if line.accepted_at]
    last_arrived = max(arrived, key=lambda line: line.accepted_at or 0, default=None)
    if last_arrived and lines[-1].accepted_at:
        # These differ only where release 1 sent an older value after a newer one.
        return KeywordStanding(name, last_arrived, None)
    return KeywordStanding(name, lines[-1], last_arrived)


@dataclass(frozen=True)
class KeyStanding:
    """What `history --key` and the console's page of a key show above its events."""

    name: str  # the key with its type, as in "claim number 7000001A"
    gaps: list[Gap]
    problems: list[Problem]  # of which only the subject, keyword and cause may be shown
    other_numbers: list[str]
    chapters: list[Chapter]  # oldest first
    no_keywords: str | None  # what to say if there are no changes to show
    retention: list[str]
    records_of_others: int

    @property
    def connections(self) -> str | None:
        if not self.other_numbers:
            return None
        return (
            f"Renumberings connect it with {', '.join(self.other_numbers)}. Retention and legal "
            "holds cover them all. The keywords are those sent under this number."
        )

    @property
    def unsent(self) -> str | None:
        if not self.records_of_others:
            return None
        records = counted(self.records_of_others, "record that names it", "records that name it")
        return f"Nothing was sent for this key by {records}, with updates for other keys only."

    def lines(self) -> list[str]:
        lines = [*map(str, self.gaps), *map(_problem_line, self.problems), self.connections]
        lines.append(self.no_keywords and f"Keywords: {self.no_keywords}")
        for chapter in self.chapters:
            indent = "  " if chapter.heading else ""
            lines += [chapter.heading, *(f"{indent}{each}" for each in chapter.keywords)]
        lines += [self.unsent, *(f"Retention: {line}" for line in self.retention)]
        return [line for line in lines if line]


def _problem_line(problem: Problem) -> str:
    about = f"{problem.subject}, {problem.keyword}" if problem.keyword else problem.subject
    return f"Open problem ({about}), since {utc(problem.since)}: {problem.cause.sentence}"


def standing_of_key(journal: JournalReader, filters: Filters) -> KeyStanding | None:
    """By all events up to the filters' end. None without a key, or if no event is about it."""
    if not filters.key:
        return None
    search = Filters(key=filters.key, until=filters.until).search(journal)
    histories = _KeyHistories.read(journal, OneKey.named(filters.key, journal, search), search)
    if not histories.names:
        return None

    keyword, changes = canonical(filters.keyword), list(histories.changes())
    wanted = {line for line in changes if keyword in ("", line.keyword)}
    no_keywords = None if wanted else "no change."
    if changes and not wanted:
        known = ", ".join(sorted({line.keyword for line in changes}))
        no_keywords = f'none is named "{filters.keyword}". Give one of these in full: {known}.'
    return KeyStanding(
        name=" and ".join(histories.names.values()),
        gaps=gaps_in(journal, Search(before=search.before)),
        problems=histories.problems(),
        other_numbers=histories.one_key.other_numbers,
        chapters=_chapters(changes, wanted, histories.one_key),
        no_keywords=no_keywords,
        retention=histories.retention() if KeyType.CLAIM in histories.names else [],
        records_of_others=sum(keyword in ("", each) for each in histories.keywords_of_others()),
    )


def _chapters(
    changes: list[KeyChangeLine], wanted: set[KeyChangeLine], one_key: OneKey
) -> list[Chapter]:
    chapters, lines = list[Chapter](), list[KeyChangeLine]()
    last: KeyChangeLine | None = None  # the last renumbering so far

    def end_chapter(heading: str | None) -> None:
        if shown := [line for line in lines if line in wanted]:
            chapters.append(Chapter(heading, shown))
        lines.clear()

    for line in changes:
        # One renumbering may be queued for several doc type groups.
        is_repeat = last and _renumbering(last) == _renumbering(line)
        if line.renumbers_to is None or is_repeat:
            (chapters[-1].changes if is_repeat and chapters and not lines else lines).append(line)
            continue
        is_leaving = canonical(line.renumbers_to) != one_key.value
        if is_leaving:
            lines.append(line)
        end_chapter(f"Until {_renumbering_in_words(line)}:")
        if not is_leaving:
            lines.append(line)
        last = line
    end_chapter(f"Since {_renumbering_in_words(last)}:" if last else None)
    return chapters


def _renumbering(line: KeyChangeLine) -> str | None:
    return line.renumbers_to and f"{line.renumbers_from} was renumbered to {line.renumbers_to}"


def _renumbering_in_words(line: KeyChangeLine) -> str:
    """Unless OnBase took the call, its documents may still have the old number."""
    where = "" if line.accepted_at else " in Imaging"
    return f"{_renumbering(line)}{where} (record {line.record})"


@dataclass
class _Change:
    """One change that a record has been. Imaging may correct a record, or use its id again."""

    record: Record
    listed: datetime
    share: Share | None
    last_position: int  # of its events


@dataclass
class _KeyHistories:
    """Every history that is about the key, as it stood at the end of `until`."""

    journal: JournalReader
    one_key: OneKey
    until: Search
    names: dict[KeyType, str] = field(default_factory=dict)
    views: dict[object, JournaledAggregate] = field(default_factory=dict)
    holds: LegalHolds = field(default_factory=LegalHolds)
    changes_of: dict[int, list[_Change]] = field(default_factory=dict)

    @classmethod
    def read(cls, journal: JournalReader, one_key: OneKey, search: Search) -> Self:
        histories = cls(journal, one_key, search)
        histories.holds.connected = journal.connected_numbers([one_key.value], search.before)
        for step in map(Fold.keeping_all(), journal.entries(search)):
            histories._add(step)
        histories._add_read_backs_by_other_keys()
        return histories

    def _add_read_backs_by_other_keys(self) -> None:
        """A search by key finds only the read-backs of the calls that go by that key."""
        for record_id, changes in self.changes_of.items():
            if any(change.share and change.share.has_other_types for change in changes):
                self.views.update(record_view(self.journal, record_id, self.until).read_backs)

    def _add(self, step: Transition) -> None:
        view = self.views[step.view.id] = step.view
        if isinstance(step.event, AnyHoldEvent):
            self.holds.apply(step.event)
        if isinstance(view, KeywordSync) and (record := view.state.record):
            changes = self.changes_of.setdefault(record.id, [])
            known = changes[-1].record if changes else None
            if record is not known and not record.is_same_change(known):
                changes.append(_Change(record, step.event.timestamp, None, 0))
            change = changes[-1]
            change.record, change.last_position = record, step.stored.position
            change.share = self.one_key.share_of(record)
        if part := self.one_key.part_of(step):
            asked = part.key.value if self.one_key.is_asked(part.key) else self.one_key.value
            self.names.setdefault(part.key.type, str(Key(part.key.type, asked)))

    # Keywords

    def changes(self) -> Iterator[KeyChangeLine]:
        read_backs = {id_: v for id_, v in self.views.items() if isinstance(v, ReadBack)}
        for record_id, changes in sorted(self.changes_of.items()):
            for change in changes:
                if not (change.share and change.share.own_keys):
                    continue
                is_latest = change is changes[-1]
                sync = self.views[KeywordSync.create_id(record_id)]
                if not is_latest:
                    then = Search(last_position=change.last_position)
                    sync = view_of(self.journal, KeywordSync(record_id), then)
                assert isinstance(sync, KeywordSync)
                view = RecordView(self.journal, sync, read_backs)
                yield self._line(change, change.share, view, is_latest=is_latest)

    def _line(
        self, change: _Change, share: Share, view: RecordView, *, is_latest: bool
    ) -> KeyChangeLine:
        record, results = change.record, list(map(view.result_for, share.own_keys))
        if not is_latest:
            results = [_REPLACED if r.status is CallStatus.DUE else r for r in results]
        counts, statuses = Counter(r.words for r in results), {r.status for r in results}
        words = "; ".join(f"{n:,} {w}" if len(counts) > 1 else w for w, n in counts.items())
        if share.has_other_types:
            types = Counter(key.type.lower() for key in share.own_keys if key)
            words = f"for {' and '.join(counted(n, type_) for type_, n in types.items())}: {words}"
        return KeyChangeLine(
            record.id,
            change.listed,
            canonical(record.keyword) or "An unnamed keyword",
            canonical(record.doc_type_group),
            share.key.type,
            _value(view.sync),
            view.sync.status if is_latest else RecordStatus.DONE,
            statuses.pop() if len(statuses) == 1 else None,
            words,
            max((r.accepted_at for r in results if r.accepted_at), default=None),
            *_old_and_new_number(record, share),
        )

    def keywords_of_others(self) -> Iterator[str]:
        """One for each record that names this key, and updates only other keys."""
        for changes in self.changes_of.values():
            if (share := changes[-1].share) and not share.own_keys:
                yield canonical(changes[-1].record.keyword)

    # Retention

    def retention(self) -> list[str]:
        """Every batch that reached OnBase or may have; of the others, only the last."""
        batches = self._batches()
        telling = [each for each in batches if each.has_left or each is batches[-1]]
        lines = [f"{self._fate(b)} (batch {b.name}, due on {b.day})." for b in telling]
        if not lines and (days := self.holds.exclusions_of(self.one_key.value).values()):
            lines.append(f"never archived: a legal hold kept it when due on {max(days)}.")
        late = " The hold came too late." if any(b.is_archived for b in batches) else ""
        for hold in self.holds.covering(self.one_key.value):
            placed = hold.placements[0]
            on = "" if hold.number == self.one_key.value else f" on {hold.number}"
            lines.append(
                f"under a legal hold{on} since {utc(placed.timestamp)}, by {placed.account}.{late}"
            )
        return lines or ["in no batch, and under no legal hold."]

    def _batches(self) -> list[RetentionBatch]:
        batches = (view for view in self.views.values() if isinstance(view, RetentionBatch))
        return [batch for batch in batches if self.one_key.own_claims(batch)]

    def _fate(self, batch: RetentionBatch) -> str:
        claims = self.one_key.own_claims(batch)
        number = (
            "" if canonical(claims[0].number) == self.one_key.value else f"as {claims[0].number}, "
        )
        if batch.is_archived:
            is_marked = any(claim.id in batch.marked_ids for claim in claims)
            mark = "marked in Imaging" if is_marked else "no mark is confirmed"
            return f"{number}sent for deletion as document {batch.document_id}, and {mark}"
        if batch.has_left:
            return f"{number}in doubt: OnBase may have taken it for deletion"
        return f"{number}not archived"

    # Problems

    def problems(self) -> list[Problem]:
        runs, batches = RunViews(self.journal), self._batches()
        own_numbers = {claim.number for b in batches for claim in self.one_key.own_claims(b)}
        troubled = (view for view in self.views.values() if view.trouble)
        views = (*filter(self._is_own, troubled), *batches)
        return [
            problem
            for problem in problems_among(views, self.holds, runs, self.until)
            if problem.about is not About.CLAIM or problem.name in own_numbers
        ]

    def _is_own(self, view: JournaledAggregate) -> bool:
        """Whether a record's or a read-back's problem is this key's."""
        if isinstance(view, ReadBack):
            return self._is_own_call(view.record_id, view.instruction)
        if isinstance(view, KeywordSync) and (strays := view.state.calls.open_strays):
            # Its problem is about those calls, whatever the record says now.
            return any(self._is_own_call(view.record_id, call) for call in strays)
        changes = self.changes_of.get(view.record_id) if isinstance(view, KeywordSync) else None
        return bool(changes and changes[-1].share and changes[-1].share.shows_values)

    def _is_own_call(self, record_id: int, call: Instruction) -> bool:
        shares = (change.share for change in self.changes_of.get(record_id, ()))
        return self.one_key.key_of_call(call) is not None or any(
            share and call.key in share.own_keys for share in shares
        )


def _old_and_new_number(record: Record, share: Share) -> tuple[str | None, str | None]:
    """Neither, unless the record renumbers the key."""
    old = share.own_keys[0]
    is_of_key = old is not None and old.type is share.key.type == canonical(record.keyword)
    if not (old and is_of_key) or record.defect or is_blank(record.new_value):
        return None, None
    numbers = canonical(old.value), canonical(record.new_value)
    return numbers if numbers[0] != numbers[1] else (None, None)


def _value(sync: KeywordSync) -> str:
    """Returns the record's new value in words, as it is sent to OnBase."""
    record = sync.state.record
    if record is None or record.defect:
        return "a value that cannot be trusted"
    value = sync.state.resolve(record.new_value)
    return "no value" if value is None or is_blank(value) else quoted(upper(value))
