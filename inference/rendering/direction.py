"""The Unicode bidirectional algorithm, for lines that mix fonts and so are shaped in runs."""

from itertools import groupby
from unicodedata import bidirectional

_RIGHT_TO_LEFT = ("R", "AL")


def starts_right_to_left(paragraph: str) -> bool:
    strong = (kind for kind in map(bidirectional, paragraph) if kind in ("L", *_RIGHT_TO_LEFT))
    return next(strong, "L") != "L"


def embedding_levels(characters: list[str], right_to_left: bool) -> list[int]:
    """One level for each character; the odd ones run right to left."""
    kinds = [bidirectional(character) for character in characters]
    if not right_to_left and not any(kind in _RIGHT_TO_LEFT for kind in kinds):
        return [0] * len(characters)
    from bidi import algorithm

    # The library drops invisible characters and rejects unknown ones, so they stand in as neutral.
    text = "".join(
        "!" if kind in ("", "BN") else character
        for character, kind in zip(characters, kinds, strict=True)
    )
    storage = algorithm.get_empty_storage()
    storage.update(base_level=int(right_to_left), base_dir="R" if right_to_left else "L")
    algorithm.get_embedding_levels(text, storage)
    algorithm.explicit_embed_and_overrides(storage, False)
    algorithm.resolve_weak_types(storage, False)
    algorithm.resolve_neutral_types(storage, False)
    algorithm.resolve_implicit_levels(storage, False)
    return [character["level"] for character in storage["chars"]]


def visual_order(levels: list[int]) -> list[int]:
    """The runs' indices from left to right."""
    order = list(range(len(levels)))
    for level in range(max(levels, default=0), 0, -1):
        groups = groupby(order, lambda index, level=level: levels[index] >= level)  # type: ignore[misc]
        order = [index for deep, group in groups for index in list(group)[:: -1 if deep else 1]]
    return order
