"""Text files with one caption a line."""

from collections.abc import Iterator
from itertools import islice
from typing import TextIO

import click

from inference.errors import BadInput

LINES_AT_ONCE = 1024

text_file = click.File(encoding="utf-8-sig")


def batches_of_lines(file: TextIO) -> Iterator[list[str]]:
    try:
        while batch := [line.removesuffix("\n") for line in islice(file, LINES_AT_ONCE)]:
            yield batch
    except UnicodeDecodeError:
        raise BadInput("The input is not UTF-8 text. Save it as UTF-8.") from None


def printable(text: str) -> str:
    """Without the control characters that a terminal would obey."""
    return "".join(c if c.isprintable() else " " for c in text)
