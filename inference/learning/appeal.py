"""Fits the shared ranker's learnt term: what the votes say about each line, seen or not."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn.functional import normalize

from inference.captioner.repertoire import Repertoire
from inference.captioner.writer import Writer
from inference.learning.themes import find_themes
from inference.learning.votes import Evidence
from inference.orders import Caption

# Priors on liking. They are the anchor: with few votes, every appeal stays near zero.
CAPTION_VARIANCE = 0.1
FEATURE_VARIANCE = 0.03
LOGITS_PER_LIKING = 1.5
MAX_APPEAL = 1.5


@dataclass
class Tally:
    """All of one caption's posts, in every chat."""

    scene: str | None = None
    weight: float = 0.0
    weighted_liking: float = 0.0

    @property
    def trust(self) -> float:
        """How far the caption's own votes outweigh what similar captions suggest."""
        return CAPTION_VARIANCE / (CAPTION_VARIANCE + 1 / self.weight)

    @property
    def liking(self) -> float:
        return self.weighted_liking / self.weight

    @property
    def own_appeal(self) -> float:
        return max(-MAX_APPEAL, min(MAX_APPEAL, LOGITS_PER_LIKING * self.trust * self.liking))


def tally(chats: Sequence[Evidence]) -> dict[Caption, Tally]:
    tallies: dict[Caption, Tally] = defaultdict(Tally)
    for chat in chats:
        rows = zip(chat.posts, chat.liking.tolist(), chat.weights.tolist(), strict=True)
        for post, liking, weight in rows:
            found = tallies[post.caption]
            found.scene = post.scene
            found.weight += weight
            found.weighted_liking += weight * liking
    return dict(tallies)


def fit_appeal(writer: Writer, tallies: dict[Caption, Tally]) -> Tensor:
    """A ridge regression on themes and meaning, plus a shrunken effect for each voted line."""
    known = {writer.positions[c.line]: t for c, t in tallies.items() if c.line in writer.positions}
    lines = torch.tensor(list(known), dtype=torch.long)
    liking = torch.tensor([found.liking for found in known.values()])
    trust = torch.tensor([found.trust for found in known.values()])
    features = _features(writer.repertoire)
    voted = features[lines]
    weighted = voted.T * trust / CAPTION_VARIANCE
    prior = torch.eye(features.shape[1]) / FEATURE_VARIANCE
    appeal = features @ torch.linalg.solve(weighted @ voted + prior, weighted @ liking)
    appeal[lines] = appeal[lines].lerp(liking, trust)
    return (LOGITS_PER_LIKING * appeal).clamp(-MAX_APPEAL, MAX_APPEAL)


def _features(repertoire: Repertoire) -> Tensor:
    """Centred in each scene: cats get more laughs than cars, but a car must not get cat lines."""
    features = torch.cat([find_themes(repertoire).float(), normalize(repertoire.line_vectors)], 1)
    scenes = repertoire.line_scenes.long()
    sums = torch.zeros(len(repertoire.scenes), features.shape[1]).index_add(0, scenes, features)
    return features - sums[scenes] / scenes.bincount()[scenes, None]
