"""Predicts, as a logit, whether a line will get a laugh on a picture."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path

from torch import Tensor

from inference.checkpoints import load_checkpoint, save_checkpoint

FILE = "ranker.json"
APPEAL_FILE = "appeal.safetensors"


@dataclass(frozen=True)
class Ranker:
    """The weight of each signal."""

    scene_match: float  # how far the line's scene is behind the nearest one
    line_match: float  # how well the line's own words match the picture
    line_score: float  # the score that the corpus gives the line
    mood: float  # whether it is a mood line, which suits any subject
    lstm_gain: float  # how much likelier the LSTM finds each word for having seen the picture

    def weigh(self, signals: dict[str, Tensor]) -> Tensor:
        """Signals that are left out count as zero."""
        first, *others = (getattr(self, name) * value for name, value in signals.items())
        return sum(others, first)

    def save(self, weights: Path) -> None:
        (weights / FILE).write_text(json.dumps(asdict(self), indent=2) + "\n")

    @classmethod
    def load(cls, weights: Path) -> "Ranker":
        return cls(**json.loads((weights / FILE).read_text()))


def save_appeal(weights: Path, appeal: Tensor) -> None:
    save_checkpoint(weights / APPEAL_FILE, {"appeal": appeal}, {})


def load_appeal(weights: Path) -> Tensor | float:
    """What votes have added to each line's logit. Only a retrained model has any."""
    path = weights / APPEAL_FILE
    return load_checkpoint(path)[0]["appeal"] if path.exists() else 0.0
