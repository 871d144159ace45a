"""Whose work a visit sees: a signed-in person's, the machine's owner's, or else one browser's."""

import hashlib
import hmac
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from secrets import token_urlsafe

from components.session.memory import memory
from mining.cli.hosting import OWNER, Hosting
from mining.library.library import Library, owner_token

BROWSER_COOKIE = "basketlens_browser"
VISITOR = "visitor-"  # How the owner's name starts for someone with no cookie, who cannot be known again.
_SECRET_LENGTH = 43


def library() -> Library:
    hosting = Hosting.from_environment()
    return _library(None if hosting.keep_nothing else hosting.folder, hosting.quota_mb)


@cache
def _library(folder: Path | None, quota_mb: int | None) -> Library:
    if folder is None:
        return Library.in_memory(lambda size: memory.reserve("library", size))
    return Library.at(folder, quota_mb * 2**20) if quota_mb else Library.at(folder)


def token() -> str | None:
    """The secret in the launcher's address. Where nothing is kept there is nothing to own."""
    hosting = Hosting.from_environment()
    return None if hosting.keep_nothing else _token(hosting.folder)


_token = cache(owner_token)


def is_token(given: str) -> bool:
    return (secret := token()) is not None and hmac.compare_digest(given.encode(), secret.encode())


def token_cookie() -> str:
    """Its name differs between libraries, because servers on one host share their cookies."""
    return f"basketlens_owner_{_digest(token() or '')[:8]}"


def new_secret() -> str:
    return token_urlsafe(32)


def secret_in(cookies: Mapping[str, str]) -> str | None:
    """The browser's own secret. A value that `new_secret` cannot have given might be guessed."""
    return secret if len(secret := cookies.get(BROWSER_COOKIE, "")) == _SECRET_LENGTH else None


def of_browser(cookies: Mapping[str, str]) -> str | None:
    """The library holds only a digest of the secret, with which nobody can get in."""
    return (secret := secret_in(cookies)) and f"browser-{_digest(secret)}"


def owner_of(person: str | None, cookies: Mapping[str, str]) -> str | None:
    if person:
        return person
    return OWNER if is_token(cookies.get(token_cookie(), "")) else of_browser(cookies)


def _digest(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()[:24]
