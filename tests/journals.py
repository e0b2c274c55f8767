"""What can befall a journal, on either store."""

import hashlib
import json
import shutil
import sys
from pathlib import Path

from tests.doctor import sql

# Names the account's folder for programs' state, where a PostgreSQL journal's trace goes.
STATE_VARIABLE = "WIN_PD_OVERRIDE_LOCAL_APPDATA" if sys.platform == "win32" else "XDG_STATE_HOME"


def back_up(journal):
    """Returns the backup, for `restore`."""
    if isinstance(journal, Path):
        return Path(shutil.copy(journal, journal.with_name("backup.db")))
    _on_server(journal, "DROP DATABASE IF EXISTS {name}_backup")
    _on_server(journal, "CREATE DATABASE {name}_backup TEMPLATE {name}")
    return f"{journal}_backup"


def restore(journal, backup):
    if isinstance(journal, Path):
        delete(journal)
        shutil.copy(backup, journal)
    else:
        _create_anew(journal, backup.rpartition("/")[2])


def snapshot(folder):
    """As of a whole machine: the journal with its trace. Returns the snapshot, for `roll_back`."""
    return {file: file.read_bytes() for file in folder.glob("*journal.db*")}


def roll_back(folder, files):
    for file in folder.glob("*journal.db*"):
        file.unlink()
    for file, contents in files.items():
        file.write_bytes(contents)


def discard_backup(journal):
    if not isinstance(journal, Path):
        _on_server(journal, "DROP DATABASE IF EXISTS {name}_backup WITH (FORCE)")


def empty(journal):
    if isinstance(journal, Path):
        journal.write_bytes(b"")
    else:
        _create_anew(journal, "template0")


def delete(file):
    for suffix in ("", "-wal", "-shm"):
        Path(f"{file}{suffix}").unlink(missing_ok=True)


def cut_back(journal, position):
    """In place, so the file or the database stays the same one."""
    sql(
        journal,
        f"DELETE FROM stored_events WHERE {{position}} > {position}",
        *(f"DELETE FROM {t} WHERE position > {position}" for t in ("event_index", "event_tags")),
        "DELETE FROM outstanding",
    )


def seal_again(file):
    """Gives every seal of a SQLite journal the digest that the manual's recipe gives."""
    covered = b""
    for position, stream, version, topic, state in sql(
        file,
        "SELECT rowid, originator_id, originator_version, topic, state FROM stored_events "
        "ORDER BY rowid",
    ):
        if topic == "Journal.Sealed":
            seal = json.loads(state)
            own = f"{version} {seal['run']} {seal['timestamp']}".encode()
            digest = hashlib.sha256(covered + own).hexdigest()
            state, covered = state.replace(seal["digest"].encode(), digest.encode()), b""
            sql(file, f"UPDATE stored_events SET state = x'{state.hex()}' WHERE rowid = {position}")
        covered += f"{position} {stream} {version} {topic} {len(state)}\n".encode() + state


def _create_anew(url, template):
    _on_server(url, "DROP DATABASE {name} WITH (FORCE)")
    _on_server(url, f"CREATE DATABASE {{name}} TEMPLATE {template}")


def _on_server(url, statement):
    server, _, name = url.rpartition("/")
    sql(f"{server}/postgres", statement.format(name=name))
