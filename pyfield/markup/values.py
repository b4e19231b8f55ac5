"""Read numbers, flags and names as people type them."""

from __future__ import annotations

import difflib
import math
import re
import unicodedata
from collections.abc import Iterable, Mapping, Sized

from ..errors import PyfieldError
from ..limits import MAX_PARTICLES, MAX_VALUE_LENGTH, check_limit

_QUANTITY = re.compile(r"([+-]?) ?([\d.,][\d., _']*?)(e[+-]?\d+)? ?([a-z°%]*)")
_PLAIN = re.compile(r"\d+[.,]?\d*|[.,]\d+")
_AMBIGUOUS = re.compile(r"[1-9]\d{0,2},\d{3}")
_GROUPED = re.compile(r"[1-9]\d{0,2}([ _',])\d{3}(\1\d{3})*(\.\d*)?")
_DEGREES_PER = {"deg": 1.0, "°": 1.0, "turn": 360.0, "rad": 180 / math.pi, "grad": 0.9}
_ON = ("", "true", "1", "yes", "on")
_OFF = ("false", "0", "no", "off", "null", "undefined", "none")


def clean(value: object) -> str:
    """Lower-case text with single spaces, and look-alike characters made plain."""
    text = str(value)
    check_limit(len(text), MAX_VALUE_LENGTH, "characters in one value")
    text = re.sub("[\u2212\u2013]", "-", unicodedata.normalize("NFKC", visible(text)))
    return " ".join(text.lower().split())


def visible(text: str) -> str:
    """Half a surrogate pair, which a script can pass, could not be printed."""
    return re.sub("[\ud800-\udfff]", "?", re.sub("[\u200b\ufeff]", "", text))


def is_list(value: object) -> bool:
    """A list, a tuple or an array."""
    return isinstance(value, Sized) and not isinstance(value, str | Mapping)


def quote(value: object) -> str:
    text = visible(str(value))
    return f'"{text[:57]}..."' if len(text) > 60 else f'"{text}"'


def read_number(value: object, units: Mapping[str, float] | None = None) -> float:
    """A finite number. `units` maps each accepted suffix to its factor."""
    match = _QUANTITY.fullmatch(clean(value))
    # `clean` would turn 10² into 102.
    if match is None or re.search("[⁰¹²³⁴-⁹⁻]", str(value)):
        raise PyfieldError(f"{quote(value)} is not a number")
    sign, digits, exponent, unit = match.groups("")
    if unit and unit not in (units or {}):
        cure = f"use {' or '.join(units)}" if units else "this value takes none"
        raise PyfieldError(f'{quote(value)} has the unit "{unit}"; {cure}')
    number = float(sign + _plain_digits(digits, value) + exponent) * (units or {}).get(unit, 1.0)
    if not math.isfinite(number):
        raise PyfieldError(f"{quote(value)} is too large")
    return number


def _plain_digits(digits: str, value: object) -> str:
    if _AMBIGUOUS.fullmatch(digits):
        whole, decimal = digits.replace(",", ""), float(digits.replace(",", "."))
        raise PyfieldError(f"{quote(value)} is ambiguous; write {whole} or {decimal:g}")
    if _PLAIN.fullmatch(digits):
        return digits.replace(",", ".")
    if grouped := _GROUPED.fullmatch(digits):
        return digits.replace(grouped[1], "")
    raise PyfieldError(f"{quote(value)} is not a number")


def read_whole(value: object) -> int:
    number = read_number(value)
    if number.is_integer():
        if re.fullmatch(r"[1-9]\d{0,2}\.000", clean(value)):
            whole = int(number)
            raise PyfieldError(f"{quote(value)} is ambiguous; write {whole * 1000} or {whole}")
        return int(number)
    raise PyfieldError(f"{quote(value)} is not a whole number")


def read_length(value: object) -> float:
    """CSS pixels."""
    return read_number(value, {"px": 1.0})


def read_angle(value: object) -> float:
    """Degrees."""
    return read_number(value, _DEGREES_PER)


def read_flag(value: object) -> bool:
    """An attribute that is present with no value is on."""
    text = clean(value)
    if text in _ON or text in _OFF:
        return text in _ON
    raise PyfieldError(f"{quote(value)} is neither true nor false")


def read_count(value: object, most: int = MAX_PARTICLES) -> int:
    """Of particles."""
    count = read_whole(value)
    if count < 0:
        raise PyfieldError(f"{quote(value)} is negative")
    check_limit(count, most, "particles")
    return count


def read_names(value: object) -> tuple[str, ...]:
    """Names separated by spaces, commas or semicolons, or given as a list."""
    if isinstance(value, list | tuple):
        value = " ".join(map(str, value))
    return tuple(re.findall(r"[^ ,;]+", clean(value)))


def read_choice(
    value: object, choices: Iterable[str], what: str = "choice", likeness: float = 0.6
) -> str:
    name, known = clean(value), list(choices)
    if name in known:
        return name
    if close := nearest(name, known, likeness):
        raise PyfieldError(f'{quote(value)} is not a known {what}; did you mean "{close}"?')
    raise PyfieldError(f"{quote(value)} is not a known {what}; use one of {', '.join(known)}")


def nearest(name: str, choices: Iterable[str], likeness: float = 0.5) -> str | None:
    return next(iter(difflib.get_close_matches(name[:60], list(choices), 1, likeness)), None)
