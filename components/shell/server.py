"""What surrounds the pages: response headers, errors, and cleaning up after those who left."""

import asyncio
import gc
import sys
import time
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib import import_module
from threading import Thread, Timer
from typing import Any

import streamlit as st
from starlette.datastructures import MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from components import internals
from components.session.memory import last_seen, memory
from components.shell import sign_in
from mining.cli.hosting import Hosting
from mining.errors import InputError

# Should a user's text ever slip through as markup, the browser still fetches nothing from elsewhere.
_POLICY = (
    "default-src 'self' data: blob:; script-src 'self' 'unsafe-inline' 'unsafe-eval' blob:; "
    "style-src 'self' 'unsafe-inline'; frame-ancestors 'self'"
)


def prepare() -> None:
    """Exit if the set-up is unsafe."""
    internals.stop_address_lookups()
    hosts = [st.get_option("server.address") or "*", *(st.get_option("server.allowedHosts") or ["*"])]
    try:
        Hosting.from_environment().check(hosts, sign_in.is_required())
    except InputError as error:
        print(error, file=sys.stderr)
        sys.exit(2)


def with_policy(app: ASGIApp) -> ASGIApp:
    async def respond(scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_policy(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message)["Content-Security-Policy"] = _POLICY
            await send(message)

        await app(scope, receive, send_with_policy)

    return respond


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
    if not st.get_option("server.headless"):  # Streamlit opens a browser for a script, but not for an App.
        host = st.get_option("server.address") or "localhost"
        address = internals.get_url("localhost" if host in ("0.0.0.0", "::", "::1") else host)
        Timer(0.2, webbrowser.open, [address]).start()
    sweeper = asyncio.create_task(_sweep(Hosting.from_environment().linger_seconds))
    yield
    sweeper.cancel()


async def _sweep(linger: float) -> None:
    """Free what belonged to those who left. Streamlit alone keeps it until someone else comes."""
    while True:
        await asyncio.sleep(1)
        now = time.monotonic()
        for session, seen in list(last_seen.items()):
            if internals.is_connected(session):
                last_seen[session] = now
            elif now - seen > linger:
                del last_seen[session]
                internals.close_session(session)
                memory.release(session)
                asyncio.get_running_loop().call_later(1, gc.collect)
