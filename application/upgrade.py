"""Brings an outdated journal up to this release's format and index. No stored event is touched."""

from dataclasses import dataclass

from application.errors import AlreadyRunningError, ExitCode, NoJournalError
from application.ports.journal import FORMAT, Store
from application.ports.system import Log, Shutdown
from domain.journal.run import Identity, Job, Run

# Ten minutes. The jobs may start together, and the one that loses must not miss its night.
_PAUSES_S = (1, 2, 4, 8, 15, 30, 60, 120, 120, 240)


@dataclass(frozen=True)
class Upgrade:
    store: Store
    identity: Identity
    log: Log
    shutdown: Shutdown

    def __call__(self) -> None:
        for pause_s in (*_PAUSES_S, None):
            try:
                if self._is_due():
                    self._upgrade()
                return
            except AlreadyRunningError:
                if pause_s is None or self.shutdown.requested:
                    raise
            self.log.info("Waiting for another run to end, to upgrade the journal.")
            self.shutdown.sleep(pause_s)

    def _is_due(self) -> bool:
        try:
            return self.store.is_outdated()
        except NoJournalError:
            return False

    def _upgrade(self) -> None:
        store = self.store
        with store.lock(Job.KEYWORDS), store.lock(Job.RETENTION), store.write() as journal:
            if not self._is_due():  # the other job got there first
                return
            if journal.format == FORMAT:
                self.log.info("Rebuilding the journal's index for this release.")
                journal.reindex()
                return
            self.log.info(f"Upgrading the journal from format {journal.format} to {FORMAT}.")
            run = Run.begin(Job.UPGRADE, self.identity, {})
            run.upgrade(journal.format, FORMAT)
            run.finish({}, ExitCode.DONE)
            seal = journal.upgrade(run.name, [run.new_events()])
            self.log.info(f"Seal: {seal.digest}", run=run.name, seal=seal.digest)
