"""`check` tries the settings, the journal, Imaging and OnBase, and changes nothing.

It yields one result for each thing that it tries. A request that would change something is shown
and not sent.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import date
from enum import StrEnum
from itertools import chain

from application.errors import NoJournalError, SignInRefusedError, SyncError
from application.ports.journal import Store
from application.ports.remotes import FieldSurvey, ImagingSurvey
from application.retention.messages import unreadable_close_dates
from application.trust.trust import Trust
from application.wording import counted, quoted, sentence
from domain.errors import RuleError
from domain.keywords.decision import DecisionSettings, decide
from domain.keywords.records import Record
from domain.retention.claims import DEFAULT_BATCH_SIZE, parse_batch_size

_EXAMPLE_IDS = [123, 124]  # for the requests that are shown and not sent


class Grade(StrEnum):
    """The result of one line of `check`."""

    OK = "ok"
    NOTE = "note"  # for a person to judge
    FAIL = "FAIL"


@dataclass(frozen=True)
class CheckResult:
    """A result is one line of the output. After one with `ends_check`, nothing more is tried."""

    name: str
    grade: Grade
    detail: str
    ends_check: bool = False

    @property
    def is_ok(self) -> bool:
        return self.grade is not Grade.FAIL


def _tried(name: str, attempt: Callable[[], object], success: str | None = None) -> CheckResult:
    """Grades an attempt, which returns what it found, or raises SyncError with the remedy."""
    try:
        found = attempt()
    except SyncError as error:
        return _failure(name, error)
    return CheckResult(name, Grade.OK, success or str(found))


def _failure(name: str, error: SyncError) -> CheckResult:
    detail = sentence(str(error))
    if isinstance(error, SignInRefusedError) and error.account:  # later checks may use it too
        detail += " Nothing more was tried, so as not to lock the account."
        return CheckResult(name, Grade.FAIL, detail, ends_check=True)
    return CheckResult(name, Grade.FAIL, detail)


@dataclass(frozen=True)
class ImagingCheck:
    """This reads Imaging's listings, and compares their fields with the settings."""

    survey: Callable[[], ImagingSurvey]
    decision_settings: Callable[[], DecisionSettings]
    audit_user: Callable[[], str]

    def keywords(self) -> Iterator[CheckResult]:
        name, requests = "keywords Imaging", {}
        try:
            survey, settings = self.survey(), self.decision_settings()
            requests = survey.keyword_requests(_EXAMPLE_IDS[0])
            records, fields = survey.records(count_documents=settings.count_documents)
        except SyncError as error:
            yield _failure(name, error)
        else:
            yield _tried(name, lambda: _decidable(records, settings))
            yield from _fields("keywords fields", fields)
        yield from _untried("keywords", requests)

    def retention(self, today: date) -> Iterator[CheckResult]:
        name, requests = "retention Imaging", {}
        try:
            survey = self.survey()
            requests = survey.retention_requests(_EXAMPLE_IDS, self.audit_user())
            claims, fields = survey.claims(today)
        except SyncError as error:
            yield _failure(name, error)
        else:
            yield CheckResult(name, Grade.OK, f"{counted(len(claims), 'claim')} due today")
            yield from _fields("retention fields", fields)
            if warning := unreadable_close_dates(claims):
                yield CheckResult("retention dates", Grade.NOTE, warning)
        yield from _untried("retention", requests)


def _decidable(records: list[Record], settings: DecisionSettings) -> str:
    found = counted(len(records), "unprocessed record")
    for record in sorted(records, key=lambda record: record.id):
        try:
            decide(record, settings)
        except RuleError as error:
            cause = f"{found}, but record {record.id} would fail: {sentence(str(error))}"
            raise SyncError(f"{cause} keywords --dry-run --keep-going lists all such.") from error
    return found


def _fields(name: str, surveys: list[FieldSurvey]) -> list[CheckResult]:
    notes = [note for survey in surveys for note in _notes(survey)]
    results = [CheckResult(name, Grade.NOTE, note) for note in notes]
    return results or [CheckResult(name, Grade.OK, "each one came, and no other")]


def _notes(survey: FieldSurvey) -> Iterator[str]:
    if not survey.objects:
        yield f"no {survey.kind} came, so its fields are not tried"
    if survey.unknown:
        yield f"got in {survey.kind}s, and not known: {quoted(survey.unknown)}"
    if survey.never_got:
        names, settings = list(survey.never_got.values()), list(survey.never_got)
        remedy = f"set {settings[0]}" + (", and so on" if settings[1:] else "")
        yield f"wanted in {survey.kind}s, and never got: {quoted(names)}. To rename, {remedy}"


def _untried(job: str, requests: dict[str, str]) -> Iterator[CheckResult]:
    for purpose, request in requests.items():
        yield CheckResult(f"{job} {purpose}", Grade.NOTE, f"not tried. A run would send {request}")


@dataclass(frozen=True)
class JobProbes:
    """Each probe builds or reaches one thing that a job needs, or raises SyncError."""

    is_configured: Callable[[], bool]
    load_settings: Callable[[], object]
    reach_onbase: Callable[[], object]
    load_wsdl: Callable[[], object]


@dataclass(frozen=True)
class Check:
    """This runs all the checks in order, for the jobs that the site has set up."""

    load_settings: Callable[[], object]
    store: Callable[[], Store]
    trust: Callable[[], Trust]
    imaging: ImagingCheck
    batch_size: Callable[[], str]
    survives_a_rollback: Callable[[], bool]
    next_retention_run: Callable[[date], str]
    keywords: JobProbes
    retention: JobProbes
    reads_back: Callable[[], bool]
    try_read_back: Callable[[], str]

    def __call__(self, today: date) -> Iterator[CheckResult]:
        for result in self._results(today):
            yield result
            if result.ends_check:
                return

    def _results(self, today: date) -> Iterator[CheckResult]:
        yield (settings := _tried("settings", self.load_settings, "read, with no unknown key"))
        if not settings.is_ok:
            return
        yield (journal := _tried("journal", self._journal))
        jobs = []
        for result in chain(
            _job("keywords", self.keywords, self.imaging.keywords()),
            _job("retention", self.retention, self._retention(today)),
        ):
            jobs.append(result)
            yield result
        if not jobs:
            yield CheckResult("jobs", Grade.FAIL, "Add [keywords] or [retention] to the settings.")
        if journal.is_ok and any(job.name == "retention Imaging" and job.is_ok for job in jobs):
            yield _tried("retention run", lambda: self.next_retention_run(today))
        if self.reads_back():
            yield _tried("readback", self.try_read_back)

    def _journal(self) -> str:
        store = self.store()
        store.check_writable()
        self.trust().check()
        try:
            with store.read() as journal:
                return f"writable, at event {journal.last_position():,}"
        except NoJournalError:
            return "none yet; the first run creates it"

    def _retention(self, today: date) -> Iterator[CheckResult]:
        yield from self.imaging.retention(today)
        yield _tried("retention batches", self._size)
        if not self.survives_a_rollback():
            yield CheckResult(
                "legal holds",
                Grade.NOTE,
                "If this machine is rolled back, its newest holds are lost and nothing notices. "
                "Set journal.trace_file or retention.legal_hold_file, on another machine.",
            )

    def _size(self) -> str:
        text = self.batch_size()
        size = parse_batch_size(text)
        return f"up to {size}" if size else f'up to {DEFAULT_BATCH_SIZE}, since "{text}" is no size'


def _job(job: str, probes: JobProbes, own: Iterator[CheckResult]) -> Iterator[CheckResult]:
    try:
        if not probes.is_configured():
            return
        probes.load_settings()
    except SyncError as error:  # nothing else can be tried
        yield _failure(f"{job} settings", error)
        return
    yield CheckResult(f"{job} settings", Grade.OK, "complete")
    yield _tried(f"{job} OnBase", probes.reach_onbase, "reachable")
    yield _tried(f"{job} WSDL", probes.load_wsdl, "has every field that is sent")
    yield from own
