"""Tells a system that is down from records that it cannot take (OPS-003)."""

from collections.abc import Callable

from application.errors import CallError, NoReplyError, UnavailableError

OUTAGE = 5  # records in a row


class OutageWatch:
    """Stuck records gather at the head of the queue. Taken for an outage, they would starve it."""

    def __init__(self, system: str, probe: Callable[[], object]) -> None:
        self.system = system
        self.is_down = False
        self._probe = probe
        self._shut_out: set[int] = set()
        self._unanswered: set[int] = set()

    def has_just_gone_down(self, record_id: int, error: CallError | None) -> bool:
        """Takes the outcome of each call in turn."""
        if self.is_down:
            return False
        if isinstance(error, UnavailableError):
            self._shut_out.add(record_id)
        elif isinstance(error, NoReplyError):
            self._unanswered.add(record_id)
        else:  # any answer about the call itself, a refusal too, shows that the system is up
            self._start_again()
        if len(self._shut_out | self._unanswered) >= OUTAGE:
            self.is_down = len(self._shut_out) >= OUTAGE or not self._answers_a_probe()
            self._start_again()
        return self.is_down

    def _answers_a_probe(self) -> bool:
        try:
            self._probe()
        except CallError:
            return False
        return True

    def _start_again(self) -> None:
        self._shut_out.clear()
        self._unanswered.clear()
