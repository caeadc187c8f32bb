"""Gives each corpus line a picture, through the scenes that the pictures are nearest to."""

import random
from collections import defaultdict
from collections.abc import Sequence

import torch
from torch import Tensor

from inference.captioner.corpus import Scene
from inference.captioner.decoder import GRID_CELLS, GRID_SIZE

HINTS = 4
PAIRED_WITHIN = 5  # a picture goes with this many of its nearest scenes
TRUE_PAIR_SHARE = 0.5
FIRST_HINT_SHARE = 0.7
NO_GRID_SHARE = 0.1
BLIND_SHARE = 0.05  # teaches the baseline that the ranker compares with


class Pairing:
    """Without pictures, or for a scene that none is near, the grid is blank."""

    def __init__(self, scenes: Sequence[Scene], vectors: Tensor) -> None:
        self.scenes, self.vectors = scenes, vectors
        self.mean_vector = vectors.mean(0)
        self.neighbours = _nearest(vectors, vectors, 2 * HINTS)
        self.grids = torch.empty(0)
        self.scenes_near: list[list[int]] = []
        self.pictures_near: dict[int, list[int]] = defaultdict(list)
        self.positions: dict[str, int] = {}

    def add_pictures(self, names: Sequence[str], grids: Tensor, embeddings: Tensor) -> None:
        self.grids = grids
        self.positions = {name: position for position, name in enumerate(names)}
        self.scenes_near = _nearest(embeddings, self.vectors, PAIRED_WITHIN)
        for picture, scenes in enumerate(self.scenes_near):
            for scene in scenes:
                self.pictures_near[scene].append(picture)

    def draw(self, scene: int, chance: random.Random) -> tuple[Tensor, Tensor]:
        """A grid and hints under which one of the scene's lines should be likely."""
        grid = torch.zeros(GRID_CELLS, GRID_SIZE, dtype=torch.half)
        if chance.random() < BLIND_SHARE:
            return grid, self.mean_vector.expand(HINTS, -1)
        seen = [self.positions[p] for p in self.scenes[scene].pictures if p in self.positions]
        near = self.pictures_near.get(scene, [])
        pictures = seen if seen and (not near or chance.random() < TRUE_PAIR_SHARE) else near
        others = self.neighbours[scene]
        if pictures and chance.random() > NO_GRID_SHARE:
            picture = chance.choice(pictures)
            grid, others = self.grids[picture], self.scenes_near[picture]
        hints = chance.sample([other for other in others if other != scene], HINTS - 1)
        hints.insert(0 if chance.random() < FIRST_HINT_SHARE else chance.randrange(HINTS), scene)
        return grid, self.vectors[hints]


def _nearest(queries: Tensor, vectors: Tensor, count: int) -> list[list[int]]:
    parts = [
        (part @ vectors.T).topk(min(count, len(vectors))).indices for part in queries.split(1024)
    ]
    return torch.cat(parts).tolist()
