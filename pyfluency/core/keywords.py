"""Options as dataclass fields, which give both Python's keywords and the command line's flags."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import Field, dataclass, field, fields, is_dataclass
from difflib import get_close_matches
from inspect import signature
from typing import Any, TypeVar, dataclass_transform

from .errors import InputError

Group = TypeVar("Group")
ELSEWHERE: dict[str, str] = {}  # the group of each option


class UnknownKeyword(InputError, TypeError):
    """As Python would raise it, and as every other refusal of input is raised."""


def option(metavar: str | None, text: str, default: Any = None, cli: Any = None) -> Any:
    """A field of a group of options. `cli` is its type there if another, or False to hide it."""
    return field(default=default, metadata={"metavar": metavar, "help": text, "cli": cli})


def flag(name: str) -> str:
    """An option's name on the command line."""
    return "--" + name.replace("_", "-")


def options_of(group: Any) -> Iterator[tuple[Any, Field]]:
    """Each option of a group and of the groups within it, with the group that declares it."""
    for each in fields(group):
        yield from options_of(each.type) if is_dataclass(each.type) else [(group, each)]


def filled(group: Any, values: Mapping[str, Any]) -> Any:
    """A group with those of `values` that are its options."""
    inner = {each.name: each.type for each in fields(group) if is_dataclass(each.type)}
    own = {e.name: values[e.name] for e in fields(group) if e.name in values.keys() - inner}
    return group(**own, **{name: filled(kind, values) for name, kind in inner.items()})


def typed(function: Callable[..., Any], keywords: Mapping[str, Any], *groups: type) -> list[Any]:
    """The groups of options that a public function's further keywords fill in."""
    known = [each.name for group in groups for _, each in options_of(group)]
    if unknown := [name for name in keywords if name not in known]:
        name, own = unknown[0], signature(function).parameters.values()
        known += [parameter.name for parameter in own if parameter.kind != parameter.VAR_KEYWORD]
        mend = nearest(name, known)
        if name in ELSEWHERE and not any(other.startswith(name) for other in known):
            mend = f"It is one of the `{ELSEWHERE[name]}`, which this function does not take."
        raise UnknownKeyword(f'{function.__name__} has no keyword "{name}". {mend}')
    return [filled(group, keywords) for group in groups]


def nearest(name: str, known: Collection[str]) -> str:
    """Advice for a name that is not known."""
    name = re.sub(r"^(id|subject)(?=_col|$)", "participant", name)
    near = [k for k in known if k.startswith(name)] or get_close_matches(name, known, 1)
    return f'Did you mean "{near[0]}"?' if near else f"Use any of: {', '.join(known) or 'none'}."


@dataclass_transform()
def option_group(group: type[Group]) -> type[Group]:
    """Declare a group of options."""
    ELSEWHERE.update(dict.fromkeys(group.__annotations__, group.__name__))
    return dataclass(frozen=True)(group)


def choose(what: str, value: str, choices: Sequence[str]) -> str:
    if value.strip().lower() not in choices:
        raise InputError(f'"{value}" is not a {what}. Use one of: {", ".join(choices)}.')
    return value.strip().lower()


def names_in(given: str | Iterable[str] | None) -> list[str]:
    """Names given as a list, or in one string with commas."""
    if given is None:
        return []
    parts = given.split(",") if isinstance(given, str) else given
    return list(dict.fromkeys(part.strip() for part in parts if part.strip()))


def refuse_any(problems: Mapping[str, object]) -> None:
    """Raise the first message whose condition holds."""
    for message, holds in problems.items():
        if holds:
            raise InputError(message)
