"""Starts the dashboard, from a checkout or from an installed wheel."""

import os
from pathlib import Path
from typing import Annotated
from urllib.parse import urlsplit

from typer import Option

from mining.cli.hosting import Hosting, is_loopback, variable


def serve(
    hosting: Hosting,
    port: Annotated[int, Option(help="The port to listen on.", min=1, max=65535)] = 8501,
    host: Annotated[str, Option(help="The address to listen on.")] = "127.0.0.1",
    url: Annotated[str | None, Option(help="Where people reach the dashboard, behind a proxy.")] = None,
    browser: Annotated[bool, Option(help="Open the dashboard in a browser.")] = True,
) -> None:
    """Start the dashboard."""
    from streamlit.web.cli import main

    usual = vars(Hosting())
    os.environ.update(
        {variable(name): str(value) for name, value in vars(hosting).items() if value != usual[name]}
    )
    public = urlsplit(url or "")
    names = [public.hostname or (host if is_loopback(host) else "*"), "localhost", "127.0.0.1"]
    flags = [
        f"--server.port={port}",
        f"--server.address={host}",
        f"--server.baseUrlPath={public.path.strip('/')}",
        f"--server.maxUploadSize={Hosting.from_environment().max_upload_mb}",
        f"--server.headless={not browser}",
        *(f"--server.allowedHosts={name}" for name in names),
    ]
    packaged = Path(__file__).parents[1] / "_app" / "app.py"
    main(["run", str(packaged if packaged.exists() else Path(__file__).parents[2] / "app.py"), *flags])
