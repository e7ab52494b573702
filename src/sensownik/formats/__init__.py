"""Documents in and out, one module a format."""

from sensownik.formats.inputs import INPUT_FORMATS, InputFile, ReadOptions, find_inputs, read
from sensownik.formats.outputs import OUTPUT_FORMATS, check_format, render, write

__all__ = [
    "INPUT_FORMATS",
    "OUTPUT_FORMATS",
    "InputFile",
    "ReadOptions",
    "check_format",
    "find_inputs",
    "read",
    "render",
    "write",
]
