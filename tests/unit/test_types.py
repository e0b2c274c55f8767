"""mypy sees the wiring and the events: each of these slips fails it."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import bootstrap

ROOT = Path(bootstrap.__file__).parent
# The file, its text, the slip, and what mypy must then say.
SLIPS = [
    ("adapters/wiring/keywords.py", "self.dry_run =", "self.preview =", 'bootstrap.py.*"Session"'),
    ("adapters/wiring/imaging.py", "self.api =", "self.client =", 'has no attribute "api"'),
    ("adapters/onbase/archive.py", "def prepare(", "def build(", 'expected "ArchiveService"'),
    ("application/ports/system.py", "def monotonic_s(", "def ticks(", "process.py.*SystemClock"),
    *(
        (
            f"domain/{part}.py",
            f"\n{union} = ",
            f"\nclass Novel(Event): ...\n{union} = Novel | ",
            f'sentences/{sentences}.py.*"assert_never"',
        )
        for part, union, sentences in (
            ("journal/run", "AnyRunEvent", "runs"),
            ("keywords/events", "AnyRecordEvent", "records"),
            ("retention/batch", "AnyBatchEvent", "retention"),
        )
    ),
]


def test_each_slip_fails_mypy(tmp_path):
    pytest.importorskip("mypy", reason="it comes with the lint extra")
    for name in ("domain", "application", "adapters"):
        shutil.copytree(ROOT / name, tmp_path / name)
    for name in ("bootstrap.py", "pyproject.toml"):
        shutil.copy(ROOT / name, tmp_path)
    for file, old, new, _ in SLIPS:
        text = (tmp_path / file).read_text("utf-8")
        assert old in text
        (tmp_path / file).write_text(text.replace(old, new), "utf-8")

    errors = subprocess.run(
        [sys.executable, "-m", "mypy"], cwd=tmp_path, capture_output=True, text=True
    ).stdout

    errors = errors.replace("\\", "/")
    assert [wanted for *_, wanted in SLIPS if not re.search(wanted, errors)] == []
