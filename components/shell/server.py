"""What surrounds the pages: starting up, errors, and cleaning up after those who left."""

import asyncio
import gc
import sys
import time
import webbrowser
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from functools import partial
from importlib import import_module
from threading import Thread, Timer
from typing import Any

import streamlit as st

from components import internals
from components.session import owners
from components.session.memory import memory, visits
from components.shell import sign_in
from mining.cli.hosting import Hosting
from mining.errors import InputError

_TIDY_SECONDS, _DOWNLOAD_SECONDS = 600, 15


def prepare() -> None:
    """Exit if the set-up is unsafe, or work could not be kept."""
    internals.stop_address_lookups()
    hosts = [st.get_option("server.address") or "*", *(st.get_option("server.allowedHosts") or ["*"])]
    try:
        Hosting.from_environment().check(hosts, sign_in.is_required(), sign_in.has_section("databases"))
        _open_library()
    except InputError as error:
        print(error, file=sys.stderr)
        sys.exit(2)


def _open_library() -> None:
    try:
        owners.library()
        owners.token()
    except InputError as error:
        folder = Hosting.from_environment().folder
        raise InputError(f"{folder}: {error} Name another with --home, or pass --keep-nothing.") from None


def apologise(_error: Exception) -> bool:
    """Stand in for an unexpected error, which Streamlit has logged with its traceback."""
    st.error(
        "Something went wrong here, and the server's log has the details. Your data and settings are kept.",
        icon=":material/error:",
    )
    return True


@asynccontextmanager
async def lifespan(_app: Any) -> AsyncIterator[None]:
    # The engine loads while the first browser loads the page.
    Thread(target=import_module, args=["components.shell.run"], daemon=True).start()
    internals.track_downloads()
    host = st.get_option("server.address") or "localhost"
    address = internals.get_url("localhost" if host in ("0.0.0.0", "::", "::1") else host)
    if not sign_in.is_required() and (token := owners.token()):
        address += f"/?token={token}"
        print(f"Your work opens in any browser at this address. Keep it to yourself.\n  {address}")
        sys.stdout.flush()
    if not st.get_option("server.headless"):  # Streamlit opens a browser for a script, but not for an App.
        Timer(0.2, webbrowser.open, [address]).start()
    hosting = Hosting.from_environment()
    chores = [asyncio.create_task(chore) for chore in (_sweep(hosting), _tidy(hosting), _drop_downloads())]
    yield
    for chore in chores:
        chore.cancel()


async def _sweep(hosting: Hosting) -> None:
    """Free what belonged to those who left. Streamlit alone keeps it until someone else comes."""
    while True:
        await asyncio.sleep(1)
        now = time.monotonic()
        for session, visit in list(visits.items()):
            if internals.is_connected(session):
                visit.last_seen = now
            elif now - visit.last_seen > hosting.linger_seconds:
                del visits[session]
                internals.close_session(session)
                memory.release(session)
                if all(other.owner != visit.owner for other in list(visits.values())):
                    memory.release(visit.owner)
                    if hosting.keep_nothing or visit.owner.startswith(owners.VISITOR):
                        await _in_background(partial(owners.library().forget, visit.owner))
                asyncio.get_running_loop().call_later(1, gc.collect)


async def _drop_downloads() -> None:
    while True:
        await asyncio.sleep(_DOWNLOAD_SECONDS)
        internals.drop_downloads()


async def _tidy(hosting: Hosting) -> None:
    def tidy() -> None:
        from components.session import datasets

        shared = [part.key for dataset in datasets.shared().values() for part in dataset.parts]
        owners.library().tidy(shared, hosting.keep_days)

    while True:
        await _in_background(tidy)
        await asyncio.sleep(_TIDY_SECONDS)


async def _in_background(chore: Callable[[], None]) -> None:
    try:
        await asyncio.to_thread(chore)
    except InputError as error:
        print(error, file=sys.stderr)
