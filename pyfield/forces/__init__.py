"""The catalog, written with `laws` alone. Importing a module declares its forces."""

from importlib import import_module

GROUPS = {
    "canonical": "Pulls and pushes",
    "barriers": "Barriers",
    "sink": "Sinks",
    "natural": "Natural forces",
    "flows": "Flows",
    "fieldflow": "Flows",
    "impulse": "Flows",
    "currents": "Flows",
    "weather": "Weather",
    "collide": "Neighbours",
    "swarms": "Neighbours",
    "hunt": "Neighbours",
    "traces": "Traces and waves",
    "morph": "Making and changing",
    "making": "Making and changing",
    "fireworks": "Making and changing",
    "figures": "Making and changing",
    "accents": "Making and changing",
    "modifiers": "Modifiers",
}

for _module in (*GROUPS, "ambience", "bursts", "confetti", "feedback", "halo"):
    import_module(f"{__name__}.{_module}")
