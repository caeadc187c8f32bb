"""Draws training sentences from the model-written frames in `sentences`."""

import random
import re
from collections import defaultdict
from importlib.resources import files

_CHOICE = re.compile(r"\{([^{}]*)\}")
_SLOT = re.compile(r"<([a-z -]+)>")


class Frames:
    def __init__(self, language: str, chance: random.Random) -> None:
        self._chance = chance
        self.sections: dict[str, list[str]] = defaultdict(list)
        for file in sorted((files(__package__) / "sentences" / language).iterdir(), key=str):
            for line in file.read_text("utf-8").splitlines():
                if line.startswith("["):
                    section = self.sections[line.strip("[]")]
                elif line and not line.startswith("#"):
                    section.append(line)

    def draw(self, frame: str, **slots: str) -> str:
        """`slots` fills a slot from another section: g="things" aims a sentence at things."""
        pick = self._chance.choice
        while _CHOICE.search(frame) or _SLOT.search(frame):
            while _CHOICE.search(frame):
                frame = _CHOICE.sub(lambda match: pick(match[1].split(",")), frame)
            frame = _SLOT.sub(lambda m: pick(self.sections[slots.get(m[1], m[1])]), frame)
        return " ".join(frame.replace(";", ",").split())
