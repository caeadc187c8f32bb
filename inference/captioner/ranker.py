"""Predicts, as a logit, whether a line will get a laugh on a picture."""

from dataclasses import dataclass
from pathlib import Path

from torch import Tensor

from inference.captioner.repertoire import Repertoire
from inference.checkpoints import load_checkpoint, save_checkpoint

FILE = "ranker.safetensors"
APPEAL_FILE = "appeal.safetensors"


@dataclass(frozen=True)
class Ranker:
    """The weight of each signal."""

    scene_match: float  # how far the line's scene is behind the nearest one
    scene_breadth: float  # how near the scene is to a typical photo; broad ones are safer
    line_match: float  # how well the line's own words match the picture
    line_score: float  # the score that the corpus gives the line
    mood: float  # whether it is a mood line, which suits any subject
    lstm_gain: float  # how much likelier the LSTM finds each word for having seen the picture
    scene_trust: Tensor  # (768,), which kinds of scene tend to be matched rightly
    match_emphasis: Tensor  # (768,), which aspects of a match matter for a joke
    wording: Tensor  # (128,), which kinds of line tend to land
    experience: float = 1.0  # the three vectors together

    def weigh(self, signals: dict[str, Tensor]) -> Tensor:
        """Signals that are left out count as zero."""
        first, *others = (getattr(self, name) * value for name, value in signals.items())
        return sum(others, first)

    def recollect(self, known: Repertoire, picture: Tensor) -> Tensor:
        """The `experience` signal: how lines and scenes like these did on pictures like this."""
        of_scenes = known.scene_vectors @ (self.scene_trust + self.match_emphasis * picture)
        of_lines = of_scenes[known.line_scenes] + known.line_vectors @ self.wording
        return of_lines - of_lines.mean()

    def save(self, weights: Path) -> None:
        vectors = {name: value for name, value in vars(self).items() if isinstance(value, Tensor)}
        numbers = {name: value for name, value in vars(self).items() if name not in vectors}
        save_checkpoint(weights / FILE, vectors, numbers)

    @classmethod
    def load(cls, weights: Path) -> "Ranker":
        vectors, numbers = load_checkpoint(weights / FILE)
        return cls(**{**numbers, **vectors})


def save_appeal(weights: Path, appeal: Tensor) -> None:
    save_checkpoint(weights / APPEAL_FILE, {"appeal": appeal}, {})


def load_appeal(weights: Path) -> Tensor | float:
    """What votes have added to each line's logit. Only a retrained model has any."""
    path = weights / APPEAL_FILE
    return load_checkpoint(path)[0]["appeal"] if path.exists() else 0.0
