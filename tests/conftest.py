import os
import shutil
import uuid
from contextlib import ExitStack
from pathlib import Path

import pytest
from hypothesis import settings

import bootstrap
from adapters.rulebook import read_rules
from application.audit.rulebook import RuleBasis
from application.errors import SyncError
from tests.journals import STATE_VARIABLE
from tests.site import Site
from tests.world import World

pytest_plugins = [
    f"tests.steps.{file.stem}"
    for file in sorted(Path(__file__).with_name("steps").glob("[!_]*.py"))
    if file.stem not in ("language", "unstated") and not file.stem.startswith("test_")
]

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

REAL_WSDLS = Path(__file__).parents[2] / "shared" / "onbase"


def pytest_configure(config):
    try:
        book = read_rules(bootstrap.FEATURES)
    except SyncError as error:
        raise pytest.UsageError(error) from error
    for tag in (*RuleBasis, *(rule.id for rule in book)):
        config.addinivalue_line("markers", f"{tag}: a tag in features/")


def needs(reason):
    """Skips a test that lacks a server or a browser. CI installs both, so there it fails."""
    if os.environ.get("CI"):
        pytest.fail(f"CI may not skip this test: {reason}")
    pytest.skip(reason)


@pytest.fixture(autouse=True)
def _no_site_settings(monkeypatch):
    for name in [name for name in os.environ if name.startswith("ONBASE_SYNC_")]:
        monkeypatch.delenv(name)


@pytest.fixture(autouse=True)
def _own_state_folder(monkeypatch, tmp_path_factory):
    """Where the trace of a PostgreSQL journal goes."""
    monkeypatch.setenv(STATE_VARIABLE, str(tmp_path_factory.getbasetemp() / "state"))


@pytest.fixture
def stack():
    with ExitStack() as stack:
        yield stack


@pytest.fixture
def world(tmp_path):
    return World(tmp_path)


@pytest.fixture
def start_site(tmp_path, stack):
    return lambda *args, **kwargs: stack.enter_context(Site(tmp_path, *args, **kwargs))


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    chromium = shutil.which("chromium") or needs("chromium is not on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture(scope="module")
def month(tmp_path_factory):
    """A journal for the console's tests to look at."""
    from tests.pages import TroubledMonth  # it imports steps, which pytest must load first

    return TroubledMonth(tmp_path_factory.mktemp("month"))


@pytest.fixture
def real_wsdls():
    if not REAL_WSDLS.is_dir():
        pytest.skip("the WSDLs of a real OnBase are not in ../shared/onbase")
    return REAL_WSDLS


@pytest.fixture
def postgres_url():
    """A new, empty database."""
    server = os.environ.get("TEST_POSTGRES_URL") or needs("TEST_POSTGRES_URL names no server")
    import psycopg

    name = f"test_{uuid.uuid4().hex}"
    with psycopg.connect(server, autocommit=True) as admin:
        admin.execute(f"CREATE DATABASE {name}")
        yield f"{server.rpartition('/')[0]}/{name}"
        admin.execute(f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture(params=["sqlite", "postgresql"])
def journal(request, tmp_path):
    """Where a new journal can go, on each store in turn."""
    if request.param == "sqlite":
        return tmp_path / "journal.db"
    return request.getfixturevalue("postgres_url")
