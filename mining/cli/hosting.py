"""What the operator of a dashboard decides: which files it offers, to whom, and within which limits."""

import os
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import fields
from ipaddress import ip_address
from pathlib import Path
from typing import Any, Self

from platformdirs import user_data_path

from mining.core.options import option, options
from mining.errors import InputError

OWNER = "owner"  # Whoever comes with the launcher's token.
_UNFINISHED = (".part", ".partial", ".filepart", ".crdownload", ".tmp")


@options
class Hosting:
    """Each setting comes from the variable `BASKETLENS_<NAME>`, which the flags of `serve` set."""

    data_dir: Path | None = option(None, "Offer the files of this folder.")
    allow: str = option("", "Who may sign in: emails and domains, separated by commas.")
    trust_emails: bool = option(False, "Admit addresses that the provider does not mark as verified.")
    sign_in_hours: float = option(12.0, "How long a sign-in lasts before the provider is asked again.", gt=0)
    without_sign_in: bool = option(False, "Offer the folder beyond loopback to anyone who can connect.")
    memory_mb: int = option(4096, "Most memory for everyone's data and results together, in MB.", ge=1)
    max_upload_mb: int = option(1024, "Largest upload, in MB.", ge=1)
    max_unpacked_mb: int = option(4096, "Most that a compressed file may unpack to, in MB.", ge=1)
    max_line_kb: int = option(1024, "Longest line of a text file, in kB.", ge=1)
    budget: int = option(5_000_000, "Most itemsets or rules in one result.", ge=1)
    linger_seconds: float = option(300.0, "How long a person's data stays in memory after they leave.", ge=0)
    settle_seconds: float = option(5.0, "How long a file of the folder must rest before it is read.", ge=0)
    home: Path | None = option(None, "Keep datasets and studies here, and not in the user's data folder.")
    quota_mb: int | None = option(None, "Most disk space for everyone's datasets together, in MB.", ge=1)
    keep_days: float | None = option(None, "Delete what has not been opened for this many days.", gt=0)
    keep_nothing: bool = option(False, "Write nothing to disk, and forget people's work when they leave.")

    @classmethod
    def from_environment(cls) -> Self:
        given: dict[str, Any] = {field.name: os.environ.get(variable(field.name)) for field in fields(cls)}
        return cls(**{name: value for name, value in given.items() if value})

    @property
    def folder(self) -> Path:
        """Where the library is."""
        return (self.home or user_data_path("basketlens", appauthor=False)).expanduser().absolute()

    @property
    def limits(self) -> dict[str, Any]:
        """The `ReadOptions` that no link or settings file may raise."""
        return {name: value for name, value in vars(self).items() if name.startswith("max_")}

    def files(self) -> dict[str, Path]:
        """The files on offer, by name. Nothing else is ever opened, and a link may not lead elsewhere."""
        if self.data_dir is None:
            return {}
        folder = self.data_dir.resolve()
        try:
            found = {path.name: path.resolve() for path in sorted(folder.iterdir()) if path.is_file()}
        except OSError:  # Such as a network share that is away. Everything else goes on working.
            return {}
        return {
            name: path
            for name, path in found.items()
            if path.parent == folder and not any(map(_is_hidden, (name, path.name)))
        }

    def admits(self, email: str) -> bool:
        """Whether an address, or exactly its domain, is on the allow-list."""
        allowed = {entry.strip().lower().removeprefix("@") for entry in self.allow.split(",")} - {""}
        return "@" in email and not allowed.isdisjoint({email.lower(), email.lower().rpartition("@")[2]})

    def check(self, hosts: Iterable[str], signs_in: bool, has_databases: bool = False) -> None:
        """Refuse a set-up that would give data away. `hosts` are those that the server answers on."""
        if self.data_dir and not self.data_dir.is_dir():
            raise InputError(f"--data-dir {self.data_dir} is not a folder.")
        if signs_in and not self.allow:
            raise InputError(
                "Sign-in is set up, but nobody is allowed in. Name emails or domains with --allow."
            )
        if self.allow and not signs_in:
            raise InputError("--allow needs sign-in: add an [auth] section to .streamlit/secrets.toml.")
        guarded = signs_in or self.without_sign_in or all(map(is_loopback, hosts))
        if (self.data_dir or has_databases) and not guarded:
            raise InputError(
                "This would offer --data-dir or the databases to anyone who can connect. "
                "Set up sign-in, or pass --without-sign-in if that is what you want."
            )


def _is_hidden(name: str) -> bool:
    return name.startswith((".", "~$")) or name.endswith(_UNFINISHED)


def variable(setting: str) -> str:
    return f"BASKETLENS_{setting.upper()}"


def is_loopback(host: str) -> bool:
    with suppress(ValueError):
        return ip_address(host).is_loopback
    return host == "localhost"
