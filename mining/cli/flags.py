"""Flags made from the settings classes, so that a setting is written once.

Typer reads a command's flags from its signature. Here one parameter may stand for a whole `Group` of them.
"""

import inspect
from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from functools import wraps
from inspect import Parameter
from pathlib import Path
from typing import Annotated, Any

from typer import Option
from typer.core import TyperCommand

from mining.core.options import Setting, settings_of
from mining.errors import InputError
from mining.slices import Slice
from mining.text.words import share_of

_METAVARS = {int: "N", float: "X", date: "DATE", Path: "PATH", Slice: "NAME=VALUE"}


@dataclass(frozen=True, eq=False)
class Group:
    """Flags, and how to make one value of what they were given."""

    parameters: list[Parameter]
    build: Callable[[dict[str, Any]], Any]


class Sectioned(TyperCommand):
    """Plain help under headings. Typer has them only in its Rich help, which is slow and reads markup."""

    def format_options(self, ctx: Any, formatter: Any) -> None:
        sections: dict[str, list[tuple[str, str]]] = {"Arguments": [], "Options": []}
        for parameter in self.get_params(ctx):
            usual = "Arguments" if parameter.param_type_name == "argument" else "Options"
            if record := parameter.get_help_record(ctx):
                sections.setdefault(getattr(parameter, "rich_help_panel", None) or usual, []).append(record)
        for heading, records in sections.items():
            if records:
                with formatter.section(heading):
                    formatter.write_dl(records)


def flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def given(cls: Any, panel: str | None = None, without: Collection[str] = (), **renamed: str) -> Group:
    """A flag for each setting of an `@options` class. The value is a dict of those that the user set."""
    offered = {
        name: setting
        for name, setting in settings_of(cls).items()
        if name not in without and not setting.hints.page_only
    }

    def build(values: dict[str, Any]) -> dict[str, Any]:
        typed = {name: values[renamed.get(name, name)] for name in offered}
        return {
            name: _value(name, value, offered[name]) for name, value in typed.items() if value is not None
        }

    return Group([_parameter(renamed.get(name, name), one, panel) for name, one in offered.items()], build)


def together(groups: Mapping[str, Group]) -> Group:
    """Several groups, in which a name that recurs is one flag. The value has each group's under its key."""
    parameters: dict[str, Parameter] = {}
    for group in groups.values():
        parameters = parameters | {one.name: one for one in group.parameters} | parameters
    return Group(
        list(parameters.values()), lambda values: {key: one.build(values) for key, one in groups.items()}
    )


def switch(name: str, help: str) -> Group:
    annotation = Annotated[bool, Option(flag(name), help=help)]
    return _group(Parameter(name, Parameter.KEYWORD_ONLY, default=False, annotation=annotation))


def made_by(function: Callable[..., Any]) -> Group:
    """The flags of a function's parameters, groups opened up. The value is what the function returns."""
    groups = together({name: _group(one) for name, one in inspect.signature(function).parameters.items()})
    return Group(groups.parameters, lambda values: function(**groups.build(values)))


def expanded(function: Callable[..., None]) -> Callable[..., None]:
    """The function with the flat signature that Typer needs."""
    group = made_by(function)
    command: Any = wraps(function)(lambda **values: group.build(values))
    command.__signature__ = inspect.Signature(group.parameters)
    command.__annotations__ = {parameter.name: parameter.annotation for parameter in group.parameters}
    return command


def _group(parameter: Parameter) -> Group:
    kind = parameter.annotation
    if hasattr(kind, "__pydantic_fields__"):
        flags = given(kind)
        return Group(flags.parameters, lambda values: kind(**flags.build(values)))
    alone = Group([parameter.replace(kind=Parameter.KEYWORD_ONLY)], lambda values: values[parameter.name])
    return next((extra for extra in getattr(kind, "__metadata__", ()) if isinstance(extra, Group)), alone)


def _parameter(name: str, setting: Setting, panel: str | None) -> Parameter:
    """Values pass as text, so that the class is the one judge of them for flags, files and addresses."""
    kind, help, choices = setting.kind, setting.help, setting.literals or tuple(setting.hints.words)
    if not all(choice in help for choice in choices):
        help += f" One of: {', '.join(choices)}."
    if repeats := setting.several or kind is Slice:
        help += " May be repeated."
    if _may_be_none(setting) and setting.default is not None:
        help += " Give 'none' for no limit."
    if setting.default and not setting.several:
        help += f" [default: {str(setting.default).lower()}]"
    option = Option(
        f"{flag(name)}/{flag('no_' + name)}" if kind is bool else flag(name),
        help=help,
        metavar=None if kind is bool else _METAVARS.get(kind, "TEXT"),
        show_default=False,
        rich_help_panel=panel,
    )
    takes: Any = bool if kind is bool else list[str] if repeats else str
    return Parameter(name, Parameter.KEYWORD_ONLY, default=None, annotation=Annotated[takes | None, option])


def _value(name: str, typed: Any, setting: Setting) -> Any:
    if setting.kind is Slice:
        return _slice(name, typed)
    if not isinstance(typed, str):
        return typed
    if _may_be_none(setting) and typed.lower() == "none":
        return None
    if typed.endswith("%") and setting.bounds.get("le") == 1:
        with suppress(ArithmeticError):
            return share_of(typed[:-1])
    return typed


def _slice(option: str, conditions: list[str]) -> Slice:
    """A name that is no setting of `Slice` is a column of the data."""
    values: dict[str, list[str]] = {}
    for condition in conditions:
        name, equals, value = condition.partition("=")
        if not equals:
            raise InputError(
                f"Give {flag(option)} a condition such as hours=17-19 or stores=3, not {condition!r}."
            )
        name, value = (name, value) if name in settings_of(Slice) else ("attributes", condition)
        values.setdefault(name, []).append(value)
    keywords: dict[str, Any] = {name: texts if texts[1:] else texts[0] for name, texts in values.items()}
    try:
        return Slice(**keywords)
    except InputError as error:
        raise InputError(f"{flag(option)}: {error}") from None


def _may_be_none(setting: Setting) -> bool:
    """Whether "none" is a value. For text it is not: a column may be called that."""
    return setting.optional and setting.kind in (int, float, date)
