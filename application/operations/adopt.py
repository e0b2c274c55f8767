"""An operator's word that the journal is the right one for the systems in the settings."""

from dataclasses import dataclass

from application.ports.system import Log
from application.runs import Runs
from application.trust.trust import Trust
from domain.journal.run import Job


@dataclass(frozen=True)
class Adopt:
    runs: Runs
    trust: Trust
    log: Log

    def __call__(self, reason: str) -> None:
        addresses = self.trust.addresses_of(Job.ADOPT)
        stops = self.trust.stops()
        causes = dict.fromkeys(cause for stop in stops for cause in stop.causes)
        # With no stop, it may have been restored together with its trace.
        has_only_moved = bool(stops) and not any(stop.may_lack_events for stop in stops)
        with self.runs.start(Job.ADOPT, addresses.as_settings()) as run:
            run.history.adopt(
                self.runs.identity.account,
                reason,
                tuple(causes),
                may_lack_events=not has_only_moved,
            )
        for cause in causes:
            self.log.info(f"Adopted although {cause}.")
        onbase = f" and OnBase at {addresses.onbase}" if addresses.onbase else ""
        self.log.info(f"The journal is adopted for Imaging at {addresses.imaging}{onbase}.")
