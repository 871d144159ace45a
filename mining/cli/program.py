"""The list of commands, and how their errors are told."""

import re
from collections.abc import Callable, Collection
from functools import wraps
from inspect import signature
from typing import Annotated, Any

import typer

from mining import __version__
from mining.cli import analyses
from mining.cli.accounts import report, summary
from mining.cli.flags import Sectioned, expanded, flag
from mining.cli.serve import serve
from mining.cli.studies import studies
from mining.cli.terminal import note, say
from mining.errors import InputError, TooManyPatterns
from mining.text.words import listed

COMMANDS: dict[str, Callable[..., None]] = {
    "serve": serve,
    "summary": summary,
    **analyses.commands(),
    "report": report,
    "studies": studies,
}
_MOST_CHOICES = 12


def run(arguments: list[str]) -> None:
    if not arguments or (arguments[0].startswith("-") and arguments[0] not in ("-h", "--help", "--version")):
        arguments = ["serve", *arguments]
    app = typer.Typer(
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
    )
    app.callback()(_basketlens)
    for name, command in COMMANDS.items():
        # Typer takes its time over each flag, so only the command that was asked for gets its own.
        register = app.command(name, cls=Sectioned, help=command.__doc__)
        register(_explaining(expanded(command)) if name == arguments[0] else _listed)
    app(arguments, prog_name="basketlens")


def _listed() -> None:
    """Holds a command's place in the list of commands."""


def _print_version(wanted: bool) -> None:
    if wanted:
        say(f"basketlens {__version__}")
        raise typer.Exit


def _basketlens(
    _: Annotated[bool, typer.Option("--version", help="Show the version.", callback=_print_version)] = False,
) -> None:
    """Market basket analysis: from a till file to findings that hold up.

    With no command, starts the dashboard.
    """


def _explaining(command: Callable[..., None]) -> Callable[..., None]:
    """Turn a user's error into one message and exit status 2."""

    @wraps(command)
    def explained(**values: Any) -> None:
        try:
            command(**values)
        except (InputError, TooManyPatterns) as error:
            note(f"Error: {in_flags(error, signature(command).parameters)}")
            raise typer.Exit(2) from None
        except BrokenPipeError:
            raise  # Typer ends quietly.
        except OSError as error:
            note(f"Error: {error}")
            raise typer.Exit(1) from None

    return explained


def in_flags(error: InputError | TooManyPatterns, names: Collection[str]) -> str:
    """An error's message, speaking of flags where the library speaks of keywords."""
    if isinstance(error, TooManyPatterns):
        remedies = [flag(name) for name in ("min_count", "max_length", "budget") if name in names]
        return f"{error} See {listed(remedies)}." if remedies else str(error)
    option = error.option if error.option in names else None
    keywords = "|".join(name for name in names if "_" in name) or "$^"
    pattern = rf"'[^']*'|(?<![\w/.-])({keywords}|^{option}(?= cannot))(?![\w/-]|\.\w)"
    message = re.sub(pattern, lambda found: flag(found[1]) if found[1] else found[0], str(error))
    if not option or flag(option) in message:
        return message
    if error.choices and all(isinstance(choice, bool) for choice in error.choices):
        return f"{message} Pass {flag(option)} or {flag('no_' + option)}."
    choices = [repr(choice) for choice in error.choices[:_MOST_CHOICES]]
    choices += ["another"] * (len(error.choices) > _MOST_CHOICES)
    return (
        f"{message} Set {flag(option)} to {listed(choices, 'or')}."
        if choices
        else f"{message} See {flag(option)}."
    )
