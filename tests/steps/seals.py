"""Steps about signed seals, and the seals in a log."""

from cryptography.hazmat.primitives import serialization as pem
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from pytest_bdd import given, when

from tests import journals
from tests.steps.language import (
    phrase,
)


def key_pair(folder, name, key=None):
    """The private key's file and the public key's, made at first use."""
    private, public = folder / f"{name}.pem", folder / f"{name}.pub"
    if not private.exists():
        key = key or Ed25519PrivateKey.generate()
        private.write_bytes(
            key.private_bytes(pem.Encoding.PEM, pem.PrivateFormat.PKCS8, pem.NoEncryption())
        )
        public.write_bytes(
            key.public_key().public_bytes(pem.Encoding.PEM, pem.PublicFormat.SubjectPublicKeyInfo)
        )
    return private, public


def sign_with(world, name):
    private, public = key_pair(world.folder, name)
    world.settings["journal"]["signing_key_file"] = private.name
    return public


@given("the site signs its seals")
def _(world):
    sign_with(world, "site")


@given(**phrase("someone runs the keyword job with (?P<key>no|another) key"))
def _(world, key):
    usual = world.settings["journal"]
    world.settings["journal"] = {"url": usual["url"]}
    if key == "another":
        sign_with(world, "other")
    world.run("keywords").ok()
    world.settings["journal"] = usual


@given("the journal is rewritten, and a later run adds its seal to the same log")
def _(world):
    journals.delete(world.journal)
    world.store.trace.discard()
    (world.folder / "job.log").write_text(world.job_outcome.stdout + world.run("keywords").stdout)


@given("a restore has lost the next run")
def _(world):
    backup = journals.back_up(world.journal)
    (world.folder / "job.log").write_text(world.job_outcome.stdout + world.run("keywords").stdout)
    world.clock.skipped_s += 3600
    journals.restore(world.journal, backup)


@when("the auditor verifies the journal with the site's public key")
def _(world):
    world.outcome = world.read("verify", "--public-key", key_pair(world.folder, "site")[1])


@when(**phrase('the auditor verifies the journal against the whole log(, "(?P<name>.+)")?'))
def _(world, name):
    log = (world.folder / "job.log").rename(world.folder / (name or "unstated.log"))
    world.outcome = world.read("verify", "--log", log)
