"""Reads the options of the sections that fill a field's view."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any

from ..errors import PyfieldError
from ..field import Field
from ..markup.attributes import as_attribute
from .options import ENGINE_OPTIONS, PageOptions, about

_OF_THE_WHOLE_FIELD = ("seed", "kernels", "painter", "adaptive", "paused")


def enter_chapters(
    field: Field,
    options: PageOptions,
    chapters: Iterable[tuple[int, Mapping[str, Any]]],
    *,
    at_once: bool,
) -> list[tuple[int, str]]:
    """Inner chapters come last, and win. Gives warnings, each with the number of its section."""
    reader, problems, number = PageOptions(), list[tuple[int, str]](), 0
    accepted: dict[str, Any] = {}
    for number, attributes in chapters:
        for written, value in attributes.items():
            name = as_attribute(written)
            if name in _OF_THE_WHOLE_FIELD:
                warnings = [about(name, value, "a chapter cannot change it; put it on the field")]
            else:
                warnings = reader.read_markup({name: value})
            problems += [(number, warning) for warning in warnings]
            if not warnings and name in reader:
                accepted[name] = reader[name]
    options.chapter = {n: value for n, value in accepted.items() if n not in ENGINE_OPTIONS}
    try:
        field.set_chapter({n: v for n, v in accepted.items() if n in ENGINE_OPTIONS}, at_once)
    except PyfieldError as error:
        problems.append((number, str(error)))
    return problems
