"""Read the request headers that choose a part of a file and its encoding (RFC 9110)."""

import re
from collections.abc import Iterable

CODING = re.compile(r"\s*([\w*-]+)\s*(?:;\s*q\s*=\s*([01](?:\.\d*)?)\s*)?")
ONE_RANGE = re.compile(r"\s*bytes=\s*(\d{0,30})-(\d{0,30})\s*", re.ASCII | re.IGNORECASE)


def accepted_encodings(header: str, offered: Iterable[str]) -> list[str]:
    """Those that Accept-Encoding allows, the most wanted first."""
    matches = (CODING.fullmatch(item) for item in header.lower().split(","))
    weights = {match[1]: float(match[2] or 1) for match in matches if match}
    wanted = {name: weights.get(name, weights.get("*", 0)) for name in offered}
    return sorted(filter(wanted.get, wanted), key=lambda name: -wanted[name])


def requested_range(header: str, size: int) -> range | None:
    """The bytes that Range asks for: empty if the file has none of them.

    None stands for the whole file, which is the answer to a malformed header or several ranges.
    """
    match = ONE_RANGE.fullmatch(header)
    if not match or match.groups() == ("", ""):
        return None
    first, last = match.groups()
    if not first:
        return range(max(0, size - int(last)), size)
    if last and int(last) < int(first):
        return None
    return range(int(first), min(int(last) + 1, size) if last else size)
