"""Write the TypeScript type of a field's options: python -m web.build.option_types OUT"""

import json
import re
import sys
from pathlib import Path

from pyfield.core.program import Option
from pyfield.field.options import OPTIONS

_TEXTS = "string | string[]"
_TYPES = {"range": "number | [number, number] | string", "flag": "boolean", "column": "string"}
_TYPES |= {"forces": f"{_TEXTS} | boolean", "colors": _TEXTS, "colormap": _TEXTS, "shapes": _TEXTS}


def _union(option: Option) -> str:
    return " | ".join(map(json.dumps, option.choices))


def _member(name: str, option: Option) -> str:
    kind = _union(option) if option.type == "choice" else _TYPES.get(option.type, "number | string")
    if name == "render":
        kind = "Look | (string & {})"  # A user may declare more.
    default = "" if option.default is None else f" Default {json.dumps(option.default)}."
    about = f"{option.about[0].upper()}{option.about[1:]}.{default}"
    key = re.sub("_(.)", lambda found: found[1].upper(), name)
    return f"  /** {about} */\n  {key}?: {kind} | null;\n"


def types() -> str:
    members = "".join(_member(n, one) for n, one in OPTIONS.items() if n != "background")
    return (
        f"export type Look = {_union(OPTIONS['render'])};\n\n"
        "/** Numbers may also be given as the text that an attribute would hold. */\n"
        f"export type FieldOptions = {{\n{members}}};\n"
    )


if __name__ == "__main__":
    Path(sys.argv[1]).write_text(types(), "utf-8")
