"""Every command in the manual's shell blocks runs against the sandbox, as it is written.

Each section starts from the situation that it describes. Only the names that the product makes up,
such as a batch's, are exchanged for the real ones, and an audited period is extended to today.
"""

import re
import shlex
import subprocess
import sys
from pathlib import Path

import openpyxl
import pytest
from cryptography.hazmat.primitives import serialization as pem
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

import bootstrap
from tests.manual import PAGES, blocks, sections
from tests.program import invoke, write_settings
from tests.site import backlog, listed

PROGRAM = [sys.executable, bootstrap.__file__]

# Any other command must exit 0.
EXIT_CODES = {
    ("4. Make the first calls", "retention --dry-run"): 5,
    ("The brake", "retention --date 2026-03-01 --dry-run"): 5,
    ("Sending records again", "replay"): 4,
    ("Add a flag code", "replay"): 4,
}

# These run until they are stopped. Each has got to work once it has printed this.
SERVICES = {
    "sandbox": "settings.toml",
    "console": "http://",
    "keywords --keep-going --every": "Seal",
}


def commands_in(text):
    return re.findall(r"^ *onbase-sync (.+)", "".join(blocks(text, "sh")), re.MULTILINE)


SECTIONS = [
    pytest.param(heading, commands, id=f"{page}: {heading}")
    for page in PAGES
    for heading, text in sections(page).items()
    if (commands := commands_in(text))
]


@pytest.fixture
def site(start_site, tmp_path, monkeypatch):
    """A site with the records and claims that the manual names, and nothing run yet."""
    contents = backlog(claims=6)
    contents.records += [
        listed(1, OnBaseKeyword="CLAIM SECURED FLAG", PriorValue=None, NewValue="R"),
        listed(2),
        listed(1208, OnBaseKeyword="CLAIM SECURED FLAG", PriorValue="R", NewValue="L"),
        listed(1209),
    ]
    site = start_site(contents, batch_size=3)
    sign_the_seals(site, tmp_path)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv(
        "ONBASE_SYNC_CONFIG", str(write_settings(tmp_path / "s.toml", site.settings))
    )
    return site


def sign_the_seals(site, folder):
    key = Ed25519PrivateKey.generate()
    private = key.private_bytes(pem.Encoding.PEM, pem.PrivateFormat.PKCS8, pem.NoEncryption())
    public = key.public_key().public_bytes(pem.Encoding.PEM, pem.PublicFormat.SubjectPublicKeyInfo)
    (folder / "seal.pem").write_bytes(private)
    (folder / "seal.pub").write_bytes(public)
    site.settings["journal"]["signing_key_file"] = "seal.pem"


# Each situation is a function of the site. It may return made-up names, each with the real one.


def a_new_site(site):
    pass


def an_ordinary_day(site):
    for job in ("keywords", "retention"):
        Path(f"{job}.log").write_text(site.run(job).ok().stdout, "utf-8")
    site.run("confirm").ok()
    first, *_, last = site.history()
    return {"20260301-020000-a1b2c3": first["run"], "2026-03-31": last["time"][:10]}


def a_list_of_holds(site):
    workbook = openpyxl.Workbook()
    workbook.active.append(["Claim Number"])
    workbook.active.append(["05000020B"])
    workbook.save("holds.xlsx")


def a_hold_that_came_too_late(site):
    site.run("retention").ok()
    site.run("legal-hold", "add", "05000002B", "--reason", "Suit").failed("ALREADY ARCHIVED")


def a_list_of_wanted_values(site):
    site.run("keywords").ok()
    Path("wanted.csv").write_text(blocks(PAGES["docs/operating.md"], "csv")[0])


def a_failed_record_and_a_lost_call(site):
    site.fault_on.add("7001207A")
    site.lose_on.add("7001209A")
    site.imaging.records[1207] = [listed(1207)]
    site.run("keywords", "--keep-going").failed("record 1207")
    assert site.run("confirm").exit_code == 4


def a_batch_in_doubt(site, claim):
    site.drop_reply_on.add(claim)
    batch = re.findall(r"Batch (\S+) is in doubt", site.run("retention").stderr)[-1]
    return {"20260301-7bee54d9bb": batch, "900008": str(site.retention_document_of(claim))}


def a_restored_journal(site):
    site.run("keywords").ok()
    site.run("backup", "backup.db").ok()
    site.run("retention").ok()
    Path("backup.db").replace(site.journal)


SITUATIONS = {
    "3. Check the connections": a_new_site,
    "4. Make the first calls": a_new_site,
    "The brake": a_new_site,
    "The sandbox": a_new_site,
    "Legal holds": a_list_of_holds,
    "A hold that comes too late": a_hold_that_came_too_late,
    "Finding documents that are already wrong": a_list_of_wanted_values,
    "Giving up a record or a call": a_failed_record_and_a_lost_call,
    "Restoring a backup": a_restored_journal,
}


@pytest.mark.parametrize(("heading", "commands"), SECTIONS)
def test_the_commands_of_a_section_run(site, stack, heading, commands):
    if heading == "A batch in doubt":  # its commands are alternatives, so each needs a batch
        for command, claim in zip(commands, ("05000001B", "05000004B"), strict=True):
            run(command, a_batch_in_doubt(site, claim), exit_code=0)
        return

    real_names = SITUATIONS.get(heading, an_ordinary_day)(site) or {}
    for command in commands:
        if services := [text for start, text in SERVICES.items() if command.startswith(start)]:
            start_service(command, *services, stack)
        else:
            codes = (
                n
                for (h, start), n in EXIT_CODES.items()
                if h == heading and command.startswith(start)
            )
            run(command, real_names, next(codes, 0))


def run(command, real_names, exit_code):
    outcome = invoke(*(real_names.get(word, word) for word in shlex.split(command)))
    assert outcome.exit_code == exit_code, (command, outcome.stderr)


def start_service(command, sign_of_work, stack):
    process = subprocess.Popen([*PROGRAM, *shlex.split(command)], stdout=subprocess.PIPE, text=True)
    stack.enter_context(process)
    stack.callback(process.terminate)
    assert any(sign_of_work in line for line in process.stdout), command
