"""Columns, the plan of a step, and the two ways to run it: the driver and numpy."""
