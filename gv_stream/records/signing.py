"""Keys and signatures. One secret serves a provider as its API key and as its signing key."""

import base64
import hashlib
import re
from functools import lru_cache
from typing import Self

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey

from gv_stream.records.problems import InputError

_SECRET = re.compile(r"gv1_([A-Za-z0-9_-]{43})")
_MOST_REMEMBERED = 100_000  # about 10 MB
_known_good: set[bytes] = set()


class Signer:
    def __init__(self, key: Ed25519PrivateKey | None = None) -> None:
        self._key = key or Ed25519PrivateKey.generate()
        self.public_key = _to_text(self._key.public_key().public_bytes_raw())

    @classmethod
    def from_secret(cls, secret: str, place: str = "key") -> Self:
        if not (parts := _SECRET.fullmatch(secret.strip())):
            raise InputError.of(place, "is not a gv-stream key", "give the whole key, which starts with gv1_")
        return cls(Ed25519PrivateKey.from_private_bytes(_to_bytes(parts[1])))

    @property
    def secret(self) -> str:
        return f"gv1_{_to_text(self._key.private_bytes_raw())}"

    def sign(self, content: bytes) -> str:
        return _to_text(self._key.sign(content))


def vouch_for(content: bytes, signature: str, public_key: str) -> None:
    """This process has just made the signature, so its own readers of the log need not check it."""
    _remember(_fingerprint(content, signature, public_key))


def is_signed(content: bytes, signature: str, public_key: str) -> bool:
    """Good signatures are remembered for a while: one is slow to check, and a server has several readers."""
    if (fingerprint := _fingerprint(content, signature, public_key)) in _known_good:
        return True
    try:
        _verifier(public_key).verify(_to_bytes(signature), content)
    except (InvalidSignature, ValueError):
        return False
    _remember(fingerprint)
    return True


def _fingerprint(content: bytes, signature: str, public_key: str) -> bytes:
    return hashlib.sha256(ascii((signature, public_key)).encode() + content).digest()


def _remember(fingerprint: bytes) -> None:
    if len(_known_good) >= _MOST_REMEMBERED:
        _known_good.clear()
    _known_good.add(fingerprint)


@lru_cache(maxsize=4096)
def _verifier(public_key: str) -> Ed25519PublicKey:
    return Ed25519PublicKey.from_public_bytes(_to_bytes(public_key))


def _to_text(raw: bytes) -> str:
    return base64.urlsafe_b64encode(raw).decode().rstrip("=")


def _to_bytes(text: str) -> bytes:
    return base64.urlsafe_b64decode(text + "==")
