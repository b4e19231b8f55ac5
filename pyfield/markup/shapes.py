"""Read the `shape` option: built-in names, characters, emoji and images."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator
from os import PathLike

from ..errors import LimitError, PyfieldError
from ..limits import check_limit
from .values import nearest, quote, visible

SHAPES = (
    *("circle", "square", "triangle", "star", "strip", "heart", "leaf", "snowflake"),
    *("bubble", "streak", "glow", "sparkle"),
)
# These point up, where the others point right.
UPRIGHT = ("triangle", "star", "heart")
_NAMES = {name + ending: name for name in SHAPES for ending in ("", "s")}
_NAMES |= {"leaves": "leaf", "snow": "snowflake", "dot": "circle", "dots": "circle"}
# Words that are a letter away from a name, and that people do want drawn.
_WORDS = ("start", "grow", "flow", "slow", "low", "trip", "hear", "earth", "steak")

MAX_SHAPES = 64
MAX_SHAPE_TEXT = 32
# Large, because an image may be written out as a data: URL.
MAX_SHAPES_LENGTH = 200_000

_QUOTED = "\"[^\"]*\"|'[^']*'|“[^”]*”|‘[^’]*’"
# Its groups are an address, text in quotes and a bare word.
_ENTRY = re.compile(
    rf"url\s*\((\s*(?:{_QUOTED})\s*|[^()]*(?:\([^()]*\)[^()]*)*)\)"
    rf"|({_QUOTED})(?=[\s,;，、]|$)|([^\s,;，、]+)",
    re.IGNORECASE,
)
_LIST = re.compile(r"""\s*\[(\s*["'].*)\]\s*""", re.DOTALL)
_ADDRESS = re.compile(r"(https?://|data:|blob:).*|.+\.(png|jpe?g|gif|webp|avif|svg)(\?.*)?", re.I)
# A flag, or a character with the selectors, keycap, skin tone, tags and joined parts that follow.
_MODIFIERS = "[\ufe0e\ufe0f\u20e3\U0001f3fb-\U0001f3ff\U000e0020-\U000e007f]*"
_CHARACTER = re.compile(f"[\U0001f1e6-\U0001f1ff]{{2}}|.{_MODIFIERS}(?:\u200d.{_MODIFIERS})*")
# Emoji that are newer than this Python are still unassigned, Cn. Icon fonts use Co.
_SYMBOLS = ("So", "Sm", "Sk", "Cn", "Co")


def read_shapes(value: object) -> tuple[str, ...]:
    """One shape or several, as a list or as text separated by commas or spaces.

    Each result is a name in `SHAPES`, `url("...")`, or text to draw. Text is in double quotes if
    it would otherwise be read differently, so reading a result again changes nothing. A shape
    that is given twice stays twice, which makes it twice as common.
    """
    items = value if isinstance(value, list | tuple) else [value]
    check_limit(len(items), MAX_SHAPES, "shapes")
    texts = [_text_of(item) for item in items]
    check_limit(sum(map(len, texts)), MAX_SHAPES_LENGTH, "characters of shapes")
    shapes: list[str] = []
    for text in texts:
        for shape in _entries(text):
            shapes.append(shape)
            if len(shapes) > MAX_SHAPES:
                raise LimitError(f"{quote(text)} has more shapes than the limit of {MAX_SHAPES}")
    if not shapes:
        raise PyfieldError(f"no shape is given; use {', '.join(SHAPES)}, characters or url(...)")
    return tuple(shapes)


def image_address(shape: str) -> str | None:
    """The address in one of `read_shapes`' results, if it is an image."""
    return shape[5:-2] if shape.startswith('url("') else None


def shape_text(shape: str) -> str:
    """The characters that one of `read_shapes`' results draws."""
    return shape[1:-1] if len(shape) > 2 and shape[0] == shape[-1] == '"' else shape


def _text_of(item: object) -> str:
    if isinstance(item, PathLike):
        return f'url("{item}")'
    if isinstance(item, bool) or not isinstance(item, str | int):
        raise PyfieldError(f"{quote(item)} is not a shape; give a name, characters or url(...)")
    return visible(str(item))


def _entries(text: str) -> Iterator[str]:
    listed = _LIST.fullmatch(text)
    for entry in _ENTRY.finditer(listed[1] if listed else text):
        if entry[1] is not None:
            yield _image(entry[1])
        elif entry[3]:
            yield from _bare(entry[3])
        elif listed:
            # In a list written out as text, the quotes belong to the list.
            yield from _entries(entry[2][1:-1])
        elif words := " ".join(entry[2][1:-1].split()):
            yield _quoted(words)


def _image(address: str) -> str:
    address = address.strip()
    if re.fullmatch(_QUOTED, address):
        address = address[1:-1].strip()
    if not address:
        raise PyfieldError("url() needs the address of an image")
    return 'url("' + address.replace('"', "%22") + '")'


def _bare(word: str) -> Iterator[str]:
    if word.lower().startswith("url("):
        raise PyfieldError(f"{quote(word)} lacks its closing bracket or quote")
    if word.lower().startswith("data:"):
        raise PyfieldError(f"{quote(word)} must be written inside url(...)")
    if _ADDRESS.fullmatch(word):
        yield _image(word)
        return
    for part in _split_symbols(word):
        if close := _misspelt(part):
            raise PyfieldError(
                f'{quote(part)} is not a known shape; did you mean "{close}"? '
                "To draw the word itself, put it in quotes"
            )
        yield _quoted(part)


def _quoted(text: str) -> str:
    if text.lower() in _NAMES:
        return _NAMES[text.lower()]
    text = unicodedata.normalize("NFC", text)
    check_limit(len(text), MAX_SHAPE_TEXT, "characters in one shape")
    if len(text) > 1:
        text = text.replace('"', "”")
    is_plain = len(text) == 1 or not re.search(r"""[\s'“‘\[(.:]""", text)
    is_whole = not re.search("[,;，、]", text) and len(list(_split_symbols(text))) == 1
    return text if is_plain and is_whole and not _misspelt(text) else f'"{text}"'


def _misspelt(word: str) -> str | None:
    name = word.lower()
    if len(name) < 3 or name in _NAMES or name in _WORDS:
        return None
    return nearest(name, SHAPES, 0.75)


def _split_symbols(word: str) -> Iterator[str]:
    """Each emoji or pictorial symbol stands alone. Letters and punctuation stay together."""
    letters = ""
    for match in _CHARACTER.finditer(word):
        character = match[0]
        is_symbol = character[0] > "\xff" and unicodedata.category(character[0]) in _SYMBOLS
        if is_symbol or "\ufe0f" in character or "\u20e3" in character:
            yield from (part for part in (letters, character) if part)
            letters = ""
        else:
            letters += character
    if letters:
        yield letters
