"""The models in the data folder. Each change is one rename, so a kill leaves a working model."""

import json
import shutil
from dataclasses import asdict, dataclass
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path

from safetensors import SafetensorError, safe_open

from inference.errors import BadInput
from inference.hub import (
    CAPTIONER_FILE,
    current_weights,
    model_version,
    promote,
    promote_shipped,
    shipped_weights,
)

SHIPPED = "shipped"
CARD, LEARNT_VOTES = "retrained.json", "votes.json"
STAMP, STAMPED = "%Y%m%d-%H%M%S", f"{'[0-9]' * 8}-{'[0-9]' * 6}*"
KEPT = 4
Totals = dict[str, list[float]]  # each caption's laughs and groans


@dataclass(frozen=True)
class Card:
    """Where a retrained model came from, and how it did."""

    base: str
    base_id: str
    replaced: str
    votes: int
    accuracy: float | None
    replaced_accuracy: float | None


@dataclass(frozen=True)
class Version:
    name: str
    weights: Path

    @cached_property
    def id(self) -> str:
        return model_version(self.weights)

    @cached_property
    def card(self) -> Card | None:
        """None for the shipped model, and for one from `memebot train`."""
        path = self.weights / CARD
        return Card(**json.loads(path.read_text())) if path.exists() else None

    @property
    def created(self) -> datetime | None:
        if self.name == SHIPPED:
            return None
        return datetime.strptime(self.name[:15], STAMP).replace(tzinfo=UTC)

    def has_lost_votes(self, standing: Totals) -> bool:
        learnt: Totals = json.loads((self.weights / LEARNT_VOTES).read_text())
        return any(
            now < then
            for caption, totals in learnt.items()
            for now, then in zip(standing.get(caption, (0, 0)), totals, strict=True)
        )


class Versions:
    def __init__(self, home: Path) -> None:
        self._home = home
        self.folder = home / "models"
        self.scratch = self.folder / "retraining"

    def all(self) -> list[Version]:
        """Oldest first."""
        captioners = sorted(self.folder.glob(f"{STAMPED}/{CAPTIONER_FILE}"))
        own = [Version(file.parent.name, file.parent) for file in captioners]
        return [Version(SHIPPED, shipped_weights()), *own]

    def live(self) -> Version:
        weights = current_weights(self._home)
        return Version(SHIPPED if weights == shipped_weights() else weights.name, weights)

    def find(self, name: str) -> Version | None:
        """By name or by id."""
        newest_first = self.all()[::-1]
        named = (version for version in newest_first if version.name == name)
        return next(named, None) or next((v for v in newest_first if v.id == name), None)

    def base_of(self, version: Version) -> Version:
        """The model that no vote has touched: the shipped one, or the operator's own."""
        return (self.find(version.card.base) or self.all()[0]) if version.card else version

    def make_live(self, version: Version) -> None:
        if version.name == SHIPPED:
            promote_shipped(self._home)
        else:
            promote(version.weights)

    def roll_back(self, name: str | None = None) -> Version:
        """To the named model, or else to the one that the live one replaced."""
        target = self.find(name.lower()) if name else self._before(self.live())
        if not target:
            raise BadInput("There is no model with that id. The list of models shows the ids.")
        try:
            for file in target.weights.glob("*.safetensors"):
                safe_open(file, "numpy")
        except (OSError, SafetensorError):
            raise BadInput(f"The model {target.name} is damaged, so nothing changed.") from None
        self.make_live(target)
        return target

    def publish(self, card: Card, learnt: Totals) -> Version:
        """Make the model in `scratch` a version, and the live one."""
        (self.scratch / CARD).write_text(json.dumps(asdict(card)))
        (self.scratch / LEARNT_VOTES).write_text(json.dumps(learnt))
        name = f"{datetime.now(UTC):{STAMP}}-{model_version(self.scratch)}"
        version = Version(name, self.scratch.rename(self.folder / name))
        self.make_live(version)
        for old in [each for each in self.all() if each.card][:-KEPT]:
            if old.name not in (name, card.replaced):
                self._delete(old)
        return version

    def drop_outdated(self, standing: Totals) -> list[str]:
        """Delete each retrained model that learnt from a vote that is gone, or whose base is."""
        dropped = []
        for version in self.all():
            card, base = version.card, self.base_of(version)
            if card and (card.base_id != base.id or version.has_lost_votes(standing)):
                dropped.append(version.id)
                if version == self.live():
                    self.make_live(base)
                self._delete(version)
        return dropped

    def clear_scratch(self) -> None:
        shutil.rmtree(self.scratch, ignore_errors=True)

    def _before(self, version: Version) -> Version:
        if version.card:
            return self.find(version.card.replaced) or self.base_of(version)
        if version.name == SHIPPED:
            raise BadInput("The shipped model is live, and there is none before it.")
        return [v for v in self.all() if v.name == SHIPPED or v.name < version.name][-1]

    def _delete(self, version: Version) -> None:
        version.weights.rename(self.scratch)
        self.clear_scratch()
