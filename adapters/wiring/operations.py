"""This module wires the operator's checks and actions."""

from dependency_injector.providers import Factory

from adapters.http.connection import Connection
from adapters.wiring import ContainerPart
from adapters.wiring.imaging import ImagingPart
from adapters.wiring.journal import JournalPart
from adapters.wiring.keywords import KeywordPart
from adapters.wiring.process import ProcessPart
from adapters.wiring.readback import ReadBackPart
from adapters.wiring.retention import RetentionPart
from application.operations.actions import Adopt, Dismiss, Resolve, Waive
from application.operations.check import Check, ImagingCheck, JobProbes
from application.operations.purge import PurgeJournal


class OperationsPart(ContainerPart):
    """This provides `check`, which tries every other part, and the actions on the journal."""

    def __init__(
        self,
        process: ProcessPart,
        journal: JournalPart,
        imaging: ImagingPart,
        keywords: KeywordPart,
        retention: RetentionPart,
        readback: ReadBackPart,
    ) -> None:
        super().__init__()
        self.adopt = Factory(lambda: Adopt(journal.runs(), journal.trust(), process.log()))
        self.waive = Factory(lambda: Waive(journal.runs(), process.log()))
        self.dismiss = Factory(lambda: Dismiss(journal.runs(), process.log()))
        self.resolve = Factory(lambda: Resolve(journal.runs(), process.log()))
        self.purge = Factory(
            lambda: PurgeJournal(
                store=journal.store(),
                trust=journal.trust(),
                runs=journal.runs(),
                hold_file=retention.hold_file,
                reads_back=process.reads_back,
                clock=process.clock(),
                log=process.log(),
            )
        )
        self.check = Factory(
            lambda: Check(
                load_settings=process.settings,
                store=journal.store,
                trust=journal.trust,
                imaging=ImagingCheck(
                    imaging.survey,
                    lambda: keywords.settings().decision_settings,
                    lambda: retention.settings().audit_user,
                ),
                batch_size=retention.batch_size,
                survives_a_rollback=lambda: bool(journal.trace_file() or retention.hold_file()),
                next_retention_run=retention.check,
                reads_back=process.reads_back,
                try_read_back=readback.check,
                keywords=JobProbes(
                    keywords.is_configured,
                    keywords.connection,
                    lambda: _probe(keywords.connection()),
                    keywords.onbase,
                ),
                retention=JobProbes(
                    retention.is_configured,
                    retention.connection,
                    lambda: _probe(retention.connection()),
                    retention.onbase,
                ),
            )
        )


def _probe(connection: Connection) -> None:
    from adapters.onbase.operation import probe_service

    probe_service(connection)
