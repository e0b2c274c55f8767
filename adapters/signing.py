"""This module signs and checks seals, with Ed25519 keys in PEM files (AUD-007)."""

from collections.abc import Callable, Sequence
from pathlib import Path

from cryptography.exceptions import InvalidSignature, UnsupportedAlgorithm
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey
from cryptography.hazmat.primitives.serialization import load_pem_private_key, load_pem_public_key

from application.errors import ArgumentError, SettingsError
from domain.journal.seal import Sealed, Sign


def signer(file: Path) -> Sign:
    """Errors do not quote the path, in case the key itself was put into that setting."""
    setting = "the file that journal.signing_key_file names"
    try:
        key = load_pem_private_key(_pem(file), password=None)
    except OSError as error:
        raise SettingsError(f"{setting} cannot be read: {error.strerror}.") from None
    except TypeError:
        raise SettingsError(f"{setting} has a passphrase, which a job cannot give.") from None
    except (ValueError, UnsupportedAlgorithm):
        key = None
    if not isinstance(key, Ed25519PrivateKey):
        raise SettingsError(f"{setting} is not an Ed25519 private key in PEM.")
    return lambda digest: key.sign(digest.encode()).hex()


def signature_check(files: Sequence[Path]) -> Callable[[Sealed], bool]:
    """Accepts a signature by any of the keys, so that a site can change its key."""
    keys = [_public_key(file) for file in files]
    return lambda seal: any(_is_signed(seal, key) for key in keys)


def _public_key(file: Path) -> Ed25519PublicKey:
    try:
        key = load_pem_public_key(_pem(file))
    except OSError as error:
        raise ArgumentError(f"--public-key {file} cannot be read: {error.strerror}.") from None
    except (ValueError, UnsupportedAlgorithm):
        key = None
    if not isinstance(key, Ed25519PublicKey):
        raise ArgumentError(
            f"--public-key {file} is not an Ed25519 public key in PEM, which starts with "
            "BEGIN PUBLIC KEY."
        )
    return key


def _pem(file: Path) -> bytes:
    """PEM is ASCII. Without its NULs, PowerShell's UTF-16 is too."""
    return file.read_bytes().replace(b"\0", b"")


def _is_signed(seal: Sealed, key: Ed25519PublicKey) -> bool:
    try:
        key.verify(bytes.fromhex(seal.signature or ""), seal.digest.encode())
    except (InvalidSignature, ValueError):
        return False
    return True
