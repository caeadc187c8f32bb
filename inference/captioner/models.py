"""All the trained parts behind one door, so that only this module's importers pay for torch."""

import random
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

import torch
from PIL import Image

from inference.captioner.attention import draw_spotlight, scene_evidence
from inference.captioner.describer import Describer
from inference.captioner.eyes import Eyes, Lens, Sight
from inference.captioner.scenes import Match
from inference.captioner.writer import Brief, Writer
from inference.learning.taste import Taste
from inference.orders import Caption, Explanation, Order
from inference.text_encoder import TextEncoder

EXPLAINED_SCENES = 3


class Models:
    def __init__(self, weights: Path, light: bool) -> None:
        self.writer = Writer(weights)
        self.describer = Describer(weights)
        self.eyes = Eyes(weights, light)
        self._text_encoder = TextEncoder()

    @cached_property
    def taste(self) -> Taste:
        return Taste(self.writer)

    def use(self, weights: Path) -> None:
        """Change the trained parts and keep the encoders. If one fails to load, none changes."""
        loaded = Writer(weights), Describer(weights), Lens.load(weights)
        self.writer, self.describer, self.eyes.lens = loaded
        vars(self).pop("taste", None)

    def topic_vector(self, topic: str) -> torch.Tensor:
        return torch.from_numpy(self._text_encoder.embed([topic])[0]).float()


class Viewing:
    """What the models make of one picture. Each part is worked out once."""

    def __init__(self, models: Models, views: Sequence[Image.Image]) -> None:
        self._models = models
        self.image = views[0]
        self.sight: Sight = models.eyes.see(views)
        self.match: Match = models.writer.matcher.match(self.sight.embedding)

    @cached_property
    def description(self) -> str:
        return self._models.describer.describe(self.sight)

    def brief(self, order: Order) -> Brief:
        topic = self._models.topic_vector(order.topic) if order.topic else None
        brief = Brief(self.sight, self.match, random.Random(order.seed), order.avoid, topic)
        if order.history and not order.topic:  # a member who names a topic has said what they want
            return replace(brief, bonus=self._models.taste.bonus(order.history, brief))
        return brief

    def explain(self, caption: Caption | None) -> Explanation:
        """The map is for the caption's scene if it has one, or else for the nearest."""
        writer, shares = self._models.writer, self.match.logits.softmax(0)
        nearest = self.match.nearest(EXPLAINED_SCENES).tolist()
        scenes = tuple((writer.repertoire.scenes[i], float(shares[i])) for i in nearest)
        line = writer.positions.get(caption.line) if caption else None
        scene = nearest[0] if line is None else int(writer.repertoire.line_scenes[line])
        vectors = writer.repertoire.scene_vectors
        evidence = scene_evidence(
            self._models.eyes.lens, self.sight, vectors[scene] - vectors.mean(0)
        )
        return Explanation(scenes, draw_spotlight(self.image, evidence))
