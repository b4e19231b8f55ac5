"""The numbers of a field's own block."""

from __future__ import annotations

from ..forces.formations import Formation

# The driver knows these by their place. `steps` and `created` hold the bits of integers.
DRIVER_NUMBERS = """count first_new capacity zero one steps created phase step beat sorted
width height periodic cells box0 box1 box2 box3 own runs_end""".split()  # noqa: SIM905
DRIVER_NUMBERS += [f"run{place}" for place in range(12)]
_FROM_ZERO = """seed_low seed_high new_width new_height ambient target missing inside dead mortals
thrown tidy sorts load fullest easing eased_by shift_x shift_y has_holder last_key
shifted_x shifted_y scroll_x scroll_y has_pointer pointer_x pointer_y still lean_x lean_y leaning_x
leaning_y bodies haloes quiet towed_x towed_y slide_x slide_y still_depth grouped apart wrap"""
FIELD_NUMBERS = {
    **dict.fromkeys((*DRIVER_NUMBERS, *_FROM_ZERO.split()), 0.0),
    **{prefix + name: 0.0 for prefix in ("", "goal_") for name in Formation._fields},
    "one": 1.0,
    "density": 1.0,
}
