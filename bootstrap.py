"""The composition root: the one container, and `main`."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from operator import attrgetter
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, cast

from dependency_injector import containers
from dependency_injector.providers import Callable as Call
from dependency_injector.providers import Dict, Factory, Object, Resource, Singleton

from adapters.cli.app import run
from adapters.cli.session import Services, Session
from adapters.environment import EnvironmentApi
from adapters.http.connection import connect
from adapters.imaging.api import ImagingApi
from adapters.imaging.dialect import Dialect
from adapters.onbase.probe import probe_service
from adapters.settings.remotes import remote_of
from adapters.settings.sections import (
    EnvironmentSection,
    ImagingSection,
    RetentionSection,
)
from adapters.settings.settings import Settings, journal_location, policy_changes
from adapters.store.sqlite import SqliteStore
from adapters.system import SignalShutdown, identify
from application.errors import SettingsError, SyncError
from application.keywords.dry_run import PreviewKeywords
from application.keywords.lanes import Pacing
from application.keywords.run import SyncKeywords
from application.operations.check import Check, JobProbes
from application.operations.mend import Mend
from application.ports.journal import Store
from application.retention.dry_run import PreviewRetention
from application.retention.run import ProcessRetention
from application.retries import Retries
from application.runs import Runs

VERSION = "1.0.0"
FEATURES = Path(__file__).with_name("features")


def _on_demand(name: str) -> Callable[..., Any]:
    """Imports at first use: zeep, Flask and the like would double every command's start-up."""
    return lambda *args, **kwargs: resolve_name(name)(*args, **kwargs)


def _store(location: Path | str) -> Store:
    if isinstance(location, Path):
        return SqliteStore(location)
    try:
        from adapters.store.postgres import PostgresStore
    except ImportError as error:
        raise SettingsError(
            'a PostgreSQL journal needs its extra: pip install ".[postgres]"'
        ) from error
    return PostgresStore(location)


def _ask_environment(settings: Settings, api: Callable[[], EnvironmentApi], key: str) -> str | None:
    return api().get(key) if settings.has(EnvironmentSection) else None


@contextmanager
def _sandbox(folder: Path, batch_size: int = 100, file: Path | None = None, **made_up: int) -> Any:
    from adapters.sandbox.backlog import BacklogError, generate, load
    from adapters.sandbox.site import Sandbox

    try:
        with Sandbox(load(file) if file else generate(**made_up), folder, batch_size) as site:
            yield site
    except (BacklogError, OSError) as error:
        raise SyncError(f"the sandbox cannot start: {error}") from error


class Container(containers.DeclarativeContainer):
    config_file = Object[Any](None)
    journal_option = Object[Any](None)
    log = Object[Any](None)
    shutdown = Object[Any](None)

    identity = Singleton(identify, VERSION)
    retries = Singleton(Retries, log, shutdown)

    # Settings
    settings = Singleton(Settings, config_file)
    environment_settings = Singleton(Settings.section, settings, EnvironmentSection)
    environment_link = Resource(connect, Call(remote_of, environment_settings))
    environment = Singleton(EnvironmentApi, environment_link, retries)
    ask_environment = Call(_ask_environment, settings, environment.provider)
    imaging_settings = Singleton(Settings.section, settings, ImagingSection)
    keyword_settings = Singleton(Settings.keywords, settings, ask_environment.provider)
    retention_settings = Singleton(Settings.section, settings, RetentionSection)
    batch_size = Call(Settings.batch_size, settings, ask_environment.provider)
    policy_changes = Call(policy_changes)

    # The journal
    journal_location = Singleton(journal_location, journal_option, settings.provider)
    store = Singleton(_store, journal_location)
    runs = Factory(Runs, store, identity, log, retries)

    # Imaging and OnBase
    imaging = Singleton(
        ImagingApi,
        Resource(connect, Call(remote_of, imaging_settings)),
        Factory(
            Dialect,
            imaging_settings.provided.routes,
            imaging_settings.provided.fields,
            omits_nulls=imaging_settings.provided.omits_nulls,
        ),
    )
    keyword_link = Resource(connect, Call(remote_of, keyword_settings))
    retention_link = Resource(connect, Call(remote_of, retention_settings))
    onbase_keywords = Factory(
        _on_demand("adapters.onbase.keywords:OnBaseKeywords"),
        keyword_link,
        keyword_settings.provided.wsdl_location,
        retries,
        username=Call(lambda own, me: own.username or me.account, keyword_settings, identity),
        asynchronous=keyword_settings.provided.asynchronous,
    )
    onbase_archive = Factory(
        _on_demand("adapters.onbase.archive:OnBaseArchive"),
        retention_link,
        retention_settings.provided.wsdl_location,
        retries,
        claim_keyword=retention_settings.provided.claim_keyword,
        fixed_keywords=retention_settings.provided.keywords,
    )

    # The jobs. OnBase is connected inside a run, so that its being down is journaled.
    sync_keywords = Factory(
        SyncKeywords,
        runs=runs,
        imaging=imaging,
        connect_onbase=onbase_keywords.provider,
        policy=keyword_settings.provided.policy,
        pacing=Factory(
            Pacing,
            keyword_settings.provided.asynchronous,
            keyword_settings.provided.sleep_ms,
            keyword_settings.provided.max_in_flight,
        ),
        settings=Dict(
            imaging=imaging_settings.provided.for_journal.call(),
            keywords=keyword_settings.provided.for_journal.call(),
        ),
        log=log,
        shutdown=shutdown,
    )
    preview_keywords = Factory(
        PreviewKeywords,
        open_journal=store.provided.read,
        list_unprocessed=imaging.provided.unprocessed,
        connect_onbase=onbase_keywords.provider,
        policy=keyword_settings.provided.policy,
        retries=retries,
        log=log,
    )
    process_retention = Factory(
        ProcessRetention,
        runs=runs,
        imaging=imaging,
        connect_onbase=onbase_archive.provider,
        batch_size=batch_size.provider,
        audit_user=retention_settings.provided.audit_user,
        settings=Dict(
            imaging=imaging_settings.provided.for_journal.call(),
            retention=retention_settings.provided.for_journal.call(),
        ),
        log=log,
        shutdown=shutdown,
    )
    preview_retention = Factory(
        PreviewRetention,
        open_journal=store.provided.read,
        due_claims=imaging.provided.due_claims,
        connect_onbase=onbase_archive.provider,
        batch_size=batch_size.provider,
        retries=retries,
        log=log,
    )
    mend = Factory(Mend, runs, store.provided.read, log)
    check = Factory(
        Check,
        load_settings=settings.provider,
        store=store.provider,
        imaging=imaging.provider,
        policy=Call(attrgetter("policy"), keyword_settings).provider,
        batch_size=batch_size.provider,
        keywords=Factory(
            JobProbes,
            Call(Settings.has_keyword_job, settings, ask_environment.provider).provider,
            keyword_link.provider,
            Call(probe_service, keyword_link).provider,
            onbase_keywords.provider,
        ),
        retention=Factory(
            JobProbes,
            Call(Settings.has, settings, RetentionSection).provider,
            retention_link.provider,
            Call(probe_service, retention_link).provider,
            onbase_archive.provider,
        ),
    )

    # The auditor's and the analyst's side, and the sandbox
    rules = Singleton(_on_demand("adapters.rulebook:read_rules"), FEATURES)
    write_evidence = Call(_on_demand("adapters.evidence.files:write_evidence"))
    write_rule_pages = Call(_on_demand("adapters.console.rendering:write_rule_pages"), rules)
    console_pages = Factory(
        _on_demand("adapters.console.pages:create_app"),
        store.provided.read,
        rules,
        write_evidence.provider,
    )
    console = Factory(_on_demand("adapters.console.server:ConsoleServer"), console_pages)
    sandbox = Call(_sandbox)


@contextmanager
def wire(session: Session, journal: str | None) -> Iterator[Services]:
    container = Container(
        config_file=Object(session.config),
        journal_option=Object(journal),
        log=Object(session.terminal),
        shutdown=Object(session.signals),
    )
    try:
        yield cast(Services, container)
    finally:
        container.shutdown_resources()


def main() -> None:
    sys.exit(run(sys.argv[1:], Session(VERSION, wire, SignalShutdown())))


if __name__ == "__main__":
    main()
