"""Options as markup has them. A mistake there is a warning, and spoils nothing else."""

from __future__ import annotations

from collections.abc import Mapping

from ...errors import PyfieldError
from ...markup.attributes import as_attribute, as_keyword
from ...markup.values import nearest, quote
from ..options import read_options
from ..program import Program

TAG_ONLY = ("python", "manual", "prefix", "runtime")


def warning(attribute: str, value: object, message: str) -> str:
    """It shows the attribute as it was written."""
    reason = message.removeprefix(f"{as_keyword(attribute)}: ")
    return f"data-{as_attribute(attribute)}={quote(value)}: {reason}"


def check_script_options(given: Mapping[str, object]) -> None:
    for name in given:
        if name in TAG_ONLY:
            raise PyfieldError(f'"{name}" can only be written on the script tag, as data-{name}')


def mistake_in(program: Program, name: str, value: object) -> str:
    """A warning, or "". Other tools put their own data-* here, so only a near miss gets one."""
    if name not in program.options:
        close = nearest(name, [*program.options, *TAG_ONLY], 0.8)
        if not close or close in name or value is None:
            return ""
        return (
            f"data-{as_attribute(name)} is not an option; did you mean data-{as_attribute(close)}?"
        )
    try:
        read_options(program, {name: value})
    except PyfieldError as error:
        return warning(name, value, str(error))
    return ""
