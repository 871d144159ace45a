"""Flags made from the settings classes, so that a setting is written once.

Typer reads a command's flags from its signature. Here one parameter may stand for a whole `Group` of them.
"""

import inspect
from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from functools import wraps
from inspect import Parameter
from pathlib import Path
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

from pydantic.fields import FieldInfo
from typer import Option
from typer.core import TyperCommand

from mining.text.words import share_of

_METAVARS = {int: "N", float: "X", date: "DATE", Path: "PATH"}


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
    fields = {name: field for name, field in cls.__pydantic_fields__.items() if name not in without}

    def build(values: dict[str, Any]) -> dict[str, Any]:
        typed = {name: values[renamed.get(name, name)] for name in fields}
        return {name: _value(value, fields[name]) for name, value in typed.items() if value is not None}

    return Group([_parameter(renamed.get(name, name), field, panel) for name, field in fields.items()], build)


def made_by(function: Callable[..., Any]) -> Group:
    """The flags of a function's parameters, groups opened up. The value is what the function returns."""
    groups = {name: _group(parameter) for name, parameter in inspect.signature(function).parameters.items()}
    return Group(
        [parameter for group in groups.values() for parameter in group.parameters],
        lambda values: function(**{name: group.build(values) for name, group in groups.items()}),
    )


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


def _parameter(name: str, field: FieldInfo, panel: str | None) -> Parameter:
    """Values pass as text, so that the class is the one judge of them for flags, files and addresses."""
    kind, help = _kinds(field)[0], field.description or ""
    if get_origin(kind) is Literal and not all(choice in help for choice in get_args(kind)):
        help += f" One of: {', '.join(map(repr, get_args(kind)))}."
    if repeats := get_args(kind)[-1:] == (...,):
        help += " May be repeated."
    if _may_be_none(field) and field.default is not None:
        help += " Give 'none' for no limit."
    if field.default not in (None, (), "", False):
        help += f" [default: {str(field.default).lower()}]"
    option = Option(
        f"{flag(name)}/{flag('no_' + name)}" if kind is bool else flag(name),
        help=help,
        metavar=None if kind is bool else _METAVARS.get(kind, "TEXT"),
        show_default=False,
        rich_help_panel=panel,
    )
    takes: Any = bool if kind is bool else list[str] if repeats else str
    return Parameter(name, Parameter.KEYWORD_ONLY, default=None, annotation=Annotated[takes | None, option])


def _value(typed: Any, field: FieldInfo) -> Any:
    if not isinstance(typed, str):
        return typed
    if _may_be_none(field) and typed.lower() == "none":
        return None
    if typed.endswith("%") and any(getattr(bound, "le", None) == 1 for bound in field.metadata):
        with suppress(ArithmeticError):
            return share_of(typed[:-1])
    return typed


def _kinds(field: FieldInfo) -> tuple[Any, ...]:
    either = get_origin(field.annotation) in (Union, UnionType)
    return get_args(field.annotation) if either else (field.annotation,)


def _may_be_none(field: FieldInfo) -> bool:
    """Whether "none" is a value. For text it is not: a column may be called that."""
    return NoneType in _kinds(field) and _kinds(field)[0] in (int, float, date)
