"""What `check` says of Imaging: its listings, their fields, and the routes that it cannot try."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import date

from application.errors import SyncError
from application.operations.findings import CheckResult, Grade, failure, tried
from application.ports.survey import FieldSurvey, ImagingSurvey
from application.retention.messages import unreadable_close_dates
from application.wording import counted, quoted, sentence
from domain.errors import RuleError
from domain.keywords.decision import DecisionSettings, decide
from domain.keywords.records import Record

EXAMPLE_IDS = [123, 124]


@dataclass(frozen=True)
class ImagingCheck:
    survey: Callable[[], ImagingSurvey]
    decision_settings: Callable[[], DecisionSettings]
    audit_user: Callable[[], str]

    def keywords(self) -> Iterator[CheckResult]:
        name, requests = "keywords Imaging", {}
        try:
            survey, settings = self.survey(), self.decision_settings()
            requests = survey.keyword_requests(EXAMPLE_IDS[0])
            records, fields = survey.records(count_documents=settings.count_documents)
        except SyncError as error:
            yield failure(name, error)
        else:
            yield tried(name, lambda: _decidable(records, settings))
            yield from _fields("keywords fields", fields)
        yield from _untried("keywords", requests)

    def retention(self, today: date) -> Iterator[CheckResult]:
        name, requests = "retention Imaging", {}
        try:
            survey = self.survey()
            requests = survey.retention_requests(EXAMPLE_IDS, self.audit_user())
            claims, fields = survey.claims(today)
        except SyncError as error:
            yield failure(name, error)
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
            problem = f"{found}, but record {record.id} would fail: {sentence(str(error))}"
            raise SyncError(f"{problem} keywords --dry-run --keep-going lists all such.") from error
    return found


def _fields(name: str, surveys: list[FieldSurvey]) -> list[CheckResult]:
    notes = [note for survey in surveys for note in _notes(survey)]
    findings = [CheckResult(name, Grade.NOTE, note) for note in notes]
    return findings or [CheckResult(name, Grade.OK, "each one came, and no other")]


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
