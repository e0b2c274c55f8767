"""What an auditor brings to `verify`: seals, logs and public keys."""

import gzip
import json
import shutil
from dataclasses import replace

import pytest
from cryptography.hazmat.primitives import serialization as pem
from cryptography.hazmat.primitives.asymmetric import ec, ed25519

from application.verification.seal_lines import seals_in_log
from application.verification.seals import Anchors
from tests.doctor import sql
from tests.program import invoke
from tests.steps.seals import key_pair, sign_with
from tests.steps.upgrade import GOLDEN
from tests.world import World, change, due

WRONG, ALSO_WRONG = "a" * 64, "b" * 64


def prefixed(prefix):
    return lambda lines: "".join(f"{prefix}{line}\n" for line in lines).encode()


def wrapped(field):
    return lambda lines: prefixed("")(json.dumps({field: f"{line}\n"}) for line in lines)


def encoded(encoding):
    return lambda lines: "".join(f"{line} é\r\n" for line in lines).encode(encoding)


SCHEDULERS = {
    "cron": prefixed(""),
    "journalctl": prefixed("Mar 01 02:00:07 batch01 onbase-sync[4411]: "),
    "journalctl as JSON": wrapped("MESSAGE"),
    "Docker": wrapped("log"),
    "Kubernetes": prefixed("2026-03-01T02:00:07.1Z stdout F "),
    "cmd": encoded("cp1252"),
    "Notepad": encoded("utf-8-sig"),
    "PowerShell": encoded("utf-16"),
    "cmd, then PowerShell": lambda ls: encoded("cp850")(ls[:-1]) + encoded("utf-16-le")(ls[-1:]),
    "copytruncate": lambda lines: b"\0" * 5000 + prefixed("")(lines),
}


@pytest.fixture
def seals(world):
    return [world.run("keywords").ok().seal for _ in range(2)]


def test_every_given_seal_is_checked(world, seals):
    both = world.read("verify", "--seal", seals[1], "--seal", f"Seal: {seals[0].upper()}").ok()
    assert "All 2 given seals are there. The newest is number 2" in both.stdout

    for given in ((WRONG, seals[1], ALSO_WRONG), (seals[1], f"{WRONG}, {ALSO_WRONG}")):
        outcome = world.read("verify", *(f"--seal={seal}" for seal in given))
        assert outcome.exit_code == 4
        assert [seal in outcome.stderr for seal in (WRONG, ALSO_WRONG, seals[1])] == [1, 1, 0]


@pytest.mark.parametrize(
    "pasted",
    [
        '"{}" "{}" "{}"',
        '"{}","{}","{}"',
        "['{}', '{}', '{}']",
        "\u201c{}\u201d\xa0\u201c{}\u201d and \u201c{}\u201d.",
        "| `{}` | _{}_ | ({}) |",
        "first={}&second={}&third={}",
        'Seal: {}\r\n> SEAL:\t"{}"\r\n{}',
        "Run: 20260301-020007-0a1b2c\nSeal: {}\nSeal:\xa0{}\n'{}'",
    ],
)
def test_every_pasted_seal_is_read_and_counted(world, seals, pasted):
    outcome = world.read("verify", "--seal", pasted.format(*seals, WRONG))

    outcome.failed(f"no intact seal {WRONG}", exit_code=4)
    assert outcome.lines[0] == "Read 3 seals from outside the journal."
    assert list(Anchors.from_text(pasted.format(*seals, WRONG)).seals) == [*seals, WRONG]


@pytest.mark.parametrize(
    "near_miss",
    [
        WRONG[1:],
        WRONG + "a",
        WRONG + WRONG,
        f"O{WRONG[1:]}",
        f"{WRONG[:12]}...",
        f"{WRONG[:40]}\n{WRONG[40:]}",
        f"{WRONG[:30]}\u200b{WRONG[30:]}",
        f"\nRun: 20260301-020007-0a1b2c\nSeal: {WRONG[:9]}l{WRONG[10:]}",
    ],
)
def test_a_near_miss_is_refused_even_beside_a_whole_seal(world, near_miss):
    outcome = world.read("verify", "--seal", f'"{ALSO_WRONG}" "{near_miss}"')
    outcome.failed("is not a whole seal: a seal is the 64 hex digits", exit_code=1)


@pytest.mark.parametrize("text", ["", "soon", "Run: 20260301-020007-0a1b2c"])
def test_text_without_a_seal_is_refused(world, text):
    world.read("verify", "--seal", text).failed("no seal was found", exit_code=1)


def test_a_pasted_log_gives_the_anchors_that_its_file_gives(world):
    lines = [line for _ in range(2) for line in world.run("keywords").lines]
    text = "".join(json.dumps({"CONTAINER_ID": WRONG, "MESSAGE": line}) + "\n" for line in lines)

    pasted = Anchors.from_text(text)

    assert len(pasted.runs) == 2
    assert pasted == Anchors.of(seals_in_log(text.splitlines(), "the pasted log"))
    assert Anchors.from_text(" \n") == Anchors()


def test_evidence_says_that_a_log_held_a_broken_seal(world, seals):
    log = world.folder / "job.log"
    log.write_text(f"Seal: {seals[0]}\nSeal: {seals[1][:40]}")

    world.read("export", "--log", log, "--output", world.folder / "all.jsonl").ok()

    assert "1 further Seal: line held no whole seal" in (world.folder / "all.jsonl").read_text()


@pytest.mark.parametrize("log_format", ["text", "json"])
@pytest.mark.parametrize("scheduler", SCHEDULERS)
def test_a_log_is_read_as_its_scheduler_wrote_it(world, scheduler, log_format):
    first, second = (world.run("keywords", "--log-format", log_format).lines for _ in range(2))
    log, write = world.folder / "job.log", SCHEDULERS[scheduler]
    log.write_bytes(write(first + second))
    assert "All 2 given seals" in world.read("verify", "--log", log).ok().stdout

    log.write_bytes(write([*first, f"Seal: {WRONG}", *second]))
    world.read("verify", "--log", log).failed(f"{WRONG} ({log}, line {len(first) + 1})", 4)


def test_rotated_logs_are_all_read(world, seals):
    old, new = world.folder / "job.log.1.gz", world.folder / "job.log"
    old.write_bytes(gzip.compress("".join(f"Seal: {n:064x}\n" for n in range(25)).encode()))
    new.write_text(f"Seal: {seals[1]}\nSeal: {seals[0][:40]}")

    outcome = world.read("verify", "--log", old, "--log", new)

    assert (outcome.exit_code, len(outcome.stderr.splitlines())) == (4, 10)
    assert outcome.stderr.endswith("(15 more like it.)\n")
    assert "line 2, is not whole" in outcome.stdout


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("job.log", b"Error: no run began.\n", 'no "Seal:" line'),
        ("job.log.gz", gzip.compress(b"Run: 1\n" * 99)[:-9], "cannot be read"),
        ("absent.log", None, "cannot be read"),
    ],
    ids=["no seal", "cut off", "absent"],
)
def test_a_log_that_gives_no_seal_is_an_error(world, seals, name, content, cause):
    if content:
        (world.folder / name).write_bytes(content)
    world.read("verify", "--seal", seals[0], "--log", world.folder / name).failed(cause, 1)


@pytest.mark.parametrize("log_format", ["text", "json"])
def test_a_value_cannot_pass_for_the_start_of_a_run(world, log_format):
    world.queue(replace(change(1), prior_value="Run: 20200101-000000-abcdef"))
    lines = world.run("keywords", "--log-format", log_format).ok().lines

    [seal] = seals_in_log(lines, "job.log")

    assert any("20200101-000000-abcdef" in line for line in lines)
    assert seal.run in lines[0]


@pytest.mark.parametrize("log_format", ["text", "json"])
def test_a_value_cannot_pass_for_a_seal(world, log_format):
    world.queue(
        replace(change(1), prior_value=f"x\nSeal: {WRONG}"), change(2, dtg=f"Seal: {WRONG}")
    )
    outcome, log = world.run("keywords", "--log-format", log_format), world.folder / "job.log"
    log.write_text(outcome.stdout + outcome.stderr)

    assert WRONG in outcome.stdout
    world.read("verify", "--log", log).ok()
    if log_format == "json":
        assert any(f"Seal: {WRONG}" in line["message"] for line in outcome.objects)


def test_every_kind_of_run_signs_on_both_stores(tmp_path, journal):
    world = World(tmp_path, journal)
    public = sign_with(world, "site")
    world.imaging.claims = due("05000001B")
    for command in (["keywords"], ["retention"], ["adopt", "--reason", "Checked"]):
        world.run(*command)

    assert "from number 1," in world.read("verify", "--public-key", public).ok().stdout
    assert "Signatures were not checked" in world.read("verify").ok().stdout
    key = pem.load_pem_public_key(public.read_bytes())
    stored = sql(journal, "SELECT state FROM stored_events WHERE topic = 'Journal.Sealed'")
    assert len(stored) == 3
    for seal in (json.loads(state) for (state,) in stored):  # by the manual's recipe
        key.verify(bytes.fromhex(seal["signature"]), seal["digest"].encode("ascii"))


def test_an_upgrade_is_signed_and_so_vouches_for_the_old_seals(world):
    shutil.copy(GOLDEN / "format-1.db", world.journal)
    public = sign_with(world, "site")
    world.run("reindex").ok()
    world.read("verify", "--public-key", public).ok()


def test_the_newest_seal_leaves_no_limit_to_tell(world):
    key = "--public-key", sign_with(world, "site")
    seal = world.run("keywords").ok().seal
    assert "Only a log shows" in world.read("verify", *key).ok().stdout
    told = world.read("verify", *key, "--seal", seal).ok().stdout
    assert "It vouches for all before it." in told
    assert "Only a log shows" not in told


def test_a_site_can_change_its_key(world):
    keys = []
    for name in ("old", "new"):
        keys += ["--public-key", sign_with(world, name)]
        world.run("keywords").ok()
    keys[1].write_text(keys[1].read_text(), encoding="utf-16", newline="\r\n")

    world.read("verify", *keys).ok()
    world.read("verify", *keys[2:]).failed("not signed by a given key", 4)


@pytest.mark.parametrize("signature", [None, "", "zz", "00" * 64])
def test_a_changed_signature_shows(world, signature):
    public = sign_with(world, "site")
    for _ in range(2):
        world.run("keywords").ok()
    [(position, state)] = sql(world.journal, "SELECT MAX(rowid), state FROM stored_events")
    seal = {
        k: v for k, v in (json.loads(state) | {"signature": signature}).items() if v is not None
    }
    state = json.dumps(seal, separators=(",", ":"))
    sql(world.journal, f"UPDATE stored_events SET state = '{state}' WHERE rowid = {position}")
    world.run("reindex").ok()
    world.read("verify", "--public-key", public).failed("is not signed", 4)


def test_a_key_that_cannot_sign_stops_a_run_before_it_begins(world):
    world.queue(change(1))
    other_kind, _ = key_pair(world.folder, "ec", ec.generate_private_key(ec.SECP256R1()))
    locked = world.folder / "locked.pem"
    locked.write_bytes(
        ed25519.Ed25519PrivateKey.generate().private_bytes(
            pem.Encoding.PEM, pem.PrivateFormat.PKCS8, pem.BestAvailableEncryption(b"phrase")
        )
    )
    for file, cause in (
        (world.folder / "absent.pem", "cannot be read"),
        (key_pair(world.folder, "site")[1], "not an Ed25519 private key"),
        (other_kind, "not an Ed25519 private key"),
        (locked, "passphrase"),
    ):
        world.settings["journal"]["signing_key_file"] = str(file)
        world.run("keywords").failed(cause)
        assert cause in world.run("check").stdout
    assert (world.faults.trace.count("call"), world.journal.exists()) == (0, False)


def test_a_reader_needs_no_private_key(world):
    private = sign_with(world, "site").with_suffix(".pem")
    world.run("keywords").ok()
    invoke("verify", "--journal", world.journal, "--public-key", private).failed("PUBLIC KEY", 1)
    private.unlink()
    for command in (["status"], ["verify"], ["keywords", "--dry-run"]):
        world.run(*command).ok()
