"""Memes from files and into files: the Python API, which the command line also uses."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from inference.errors import BadInput
from inference.limits import MAX_BYTES
from inference.maker import MemeMaker
from inference.orders import Meme, Order


def read_picture(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            # One byte past the limit is enough for the decoder to refuse it.
            return file.read(MAX_BYTES + 1)
    except OSError as error:
        raise BadInput(f"Cannot read the file: {error.strerror}.") from None


def different_memes(maker: MemeMaker, order: Order, count: int) -> Iterator[Meme]:
    for _ in range(count):
        meme = maker.make(order)
        yield meme
        order = replace(order, avoid=order.avoid | {meme.caption.key})
