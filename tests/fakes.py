"""In-memory stand-ins for the ports. tests/contract holds them to the real adapters' behaviour."""

import itertools
import time
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta

from application.errors import (
    CallError,
    JournalError,
    NoReplyError,
    RejectedError,
    UnavailableError,
)
from domain.journal.history import Delivery
from domain.keywords.instruction import Instruction


class Crash(BaseException):
    """Unwinds past every handler, so the run writes no ending, as after a kill."""


def raising(make_error):
    def action():
        raise make_error()

    return action


crash = raising(Crash)
lose_reply = raising(lambda: NoReplyError("the reply was lost"))
disk_full = raising(lambda: JournalError("the disk is full."))


bare_500 = raising(lambda: CallError("OnBase answered with 500", Delivery.IN_DOUBT, transient=True))
unreachable = raising(lambda: UnavailableError("no connection", Delivery.NOT_DELIVERED))
shut_out = raising(lambda: UnavailableError("401 Unauthorized", Delivery.REFUSED))


forwarded_503 = raising(lambda: UnavailableError("503", Delivery.IN_DOUBT, transient=True))


def refuse(who):
    return raising(lambda: RejectedError(f"{who} said no"))


def unavailable(retry_after_s=None):
    details = {"transient": True, "retry_after_s": retry_after_s}
    return raising(lambda: UnavailableError("unavailable", Delivery.NOT_DELIVERED, **details))


@dataclass
class _Fault:
    point: str
    action: object
    about: object
    skip: int
    times: float


class Faults:
    """Actions to run around the fakes' operations, and a trace of those that took effect."""

    def __init__(self):
        self.planned = []
        self.trace = []

    def add(self, point, action, about=None, *, skip=0, times=float("inf")):
        self.planned.append(_Fault(point, action, about, skip, times))

    @contextmanager
    def around(self, operation, *subjects):
        self._fire(f"before {operation}", subjects)
        yield
        self.trace.append(operation)
        self._fire(f"after {operation}", subjects)

    def _fire(self, point, subjects):
        for fault in self.planned:
            if fault.point == point and fault.about in (None, *subjects) and fault.times:
                if fault.skip:
                    fault.skip -= 1
                else:
                    fault.times -= 1
                    fault.action()


class FakeImaging:
    def __init__(self, faults):
        self.faults = faults
        self.records = {}
        self.unknown_persons = set()
        self.marks = []
        self.ignores_marks_of = set()  # ids of records and claims
        self.claims = []
        self.due_on = {}  # by retention id; a claim that is not here is due on any date
        self.lists_exact_date = False
        self.days_asked = []
        self.retention_marks = []

    @property
    def retained(self):
        return [claim_id for ids, _ in self.retention_marks for claim_id in ids]

    def clear_invalid_persons(self):
        with self.faults.around("clear"):
            unknown = [r for r in self.records.values() if r.keys.person in self.unknown_persons]
            return [self.records.pop(r.id) for r in unknown]

    def unprocessed(self, *, count_documents):
        def uncounted(record):
            updates = tuple(replace(update, document_count=None) for update in record.updates)
            return replace(record, updates=updates)

        with self.faults.around("list"):
            return [r if count_documents else uncounted(r) for r in self.records.values()]

    def mark_processed(self, record_id):
        with self.faults.around("mark", record_id):
            if record_id in self.ignores_marks_of:
                return
            if self.records.pop(record_id, None):
                self.marks.append(record_id)
            elif record_id not in self.marks:
                raise RejectedError("no such record")

    def due_claims(self, day):
        def is_due(claim):
            due = self.due_on.get(claim.id, day)
            return due == day if self.lists_exact_date else due <= day

        with self.faults.around("list", day):
            self.days_asked.append(day)
            retained = set(self.retained)
            return [claim for claim in self.claims if claim.id not in retained and is_due(claim)]

    def mark_retained(self, ids, audit_user):
        with self.faults.around("mark", *ids):
            if heeded := [each for each in ids if each not in self.ignores_marks_of]:
                self.retention_marks.append((heeded, audit_user))


@dataclass
class Update:
    instruction: Instruction
    asynchronous: bool
    arrived: float
    answered: float = 0.0


class _LateError(Exception):
    """Takes the seconds until the call takes effect, and what the caller sees meanwhile."""


class FakeOnBase:
    def __init__(self, faults, clock=None):
        self.faults = faults
        self._clock = clock or FakeClock()
        self._applied = []
        self.archives = []
        self._handles = itertools.count(5001)

    @property
    def updates(self):
        """In the order in which they take effect."""
        return [update for _, update in sorted(self._applied, key=lambda pair: pair[0])]

    def number_documents_from(self, first):
        self._handles = itertools.count(first)

    def late(self, seconds, meanwhile):
        """An action for "before call"."""
        return raising(lambda: _LateError(seconds, meanwhile))

    def keyword_service(self, *_, asynchronous, **__):
        def send(instruction, pace):
            pace.wait()
            update = Update(instruction, asynchronous, time.perf_counter())
            pace.departed()
            try:
                with self.faults.around("call", instruction.key.value):
                    self._applied.append((self._clock.monotonic_s(), update))
                    handle = next(self._handles)
            except _LateError as late:
                seconds, meanwhile = late.args
                self._applied.append((self._clock.monotonic_s() + seconds, update))
                meanwhile()
            update.answered = time.perf_counter()
            return None if asynchronous else handle

        return _Service(lambda instruction: lambda pace: send(instruction, pace), self._probe)

    def _probe(self):
        with self.faults.around("probe"):
            pass

    def archive_service(self, *_, **__):
        def archive(numbers):
            with self.faults.around("call", *numbers):
                self.archives.append(list(numbers))
                return next(self._handles)

        return _Service(lambda _, numbers: lambda: archive(numbers), self._probe)


@dataclass
class _Service:
    prepare: object
    probe: object


class FakeClock:
    """Runs with the real one, plus what was slept. `error_s` is how far it is set wrong."""

    def __init__(self):
        self.skipped_s = 0.0
        self.error_s = 0.0

    def now(self):
        return datetime.now(UTC) + timedelta(seconds=self.skipped_s + self.error_s)

    def monotonic_s(self):
        return time.monotonic() + self.skipped_s


class FakeShutdown:
    """Never really sleeps."""

    def __init__(self, clock=None):
        self.clock = clock or FakeClock()
        self.requested = False
        self.slept = []

    def sleep(self, seconds):
        self.slept.append(seconds)
        self.clock.skipped_s += seconds

    def listening(self):
        return nullcontext()


class FaultyStore:
    """A real store whose writes pass through `faults`."""

    def __init__(self, store, faults):
        self._store = store
        self._faults = faults

    def __getattr__(self, name):
        return getattr(self._store, name)

    @contextmanager
    def write(self):
        with self._store.write() as journal:
            append = journal.append

            def faulty_append(events):
                with self._faults.around("write"):
                    append(events)

            journal.append = faulty_append
            yield journal
