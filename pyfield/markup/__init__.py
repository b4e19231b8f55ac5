"""Typed text as values: numbers, units, colours, flags and attributes."""
