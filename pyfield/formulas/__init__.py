"""A small formula language. Text is parsed to a fixed set of operations and never run as code."""

from .errors import FormulaError
from .expressions import Condition, Formula, formula, parse_number

__all__ = ["Condition", "Formula", "FormulaError", "formula", "parse_number"]
