"""One chat's taste, worked out from its votes for each meme and never stored.

A chat casts few votes, so the model is sparse: the chat likes a theme or two, or none. Each theme
starts out as a likely favourite. Choosing the line with the best expected liking therefore tries
out the themes that the votes have not ruled out, and settles as they single one out.
"""

import math
from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn.functional import normalize

from inference.captioner.writer import Brief, Writer
from inference.learning.themes import find_themes
from inference.learning.votes import Evidence, count_votes
from inference.orders import Reception

HISTORY = 2000
MIN_VOTES = 5
# A favourite's effect on liking, in standard deviations, before any votes are in.
EFFECT, EFFECT_SPREAD = 1.2, 0.4
FAVOURITE_ODDS = (4.0, 0.2)  # that a chat has a first favourite, and a second
MAX_BONUS = 3.0  # in the ranker's logits
MAX_GAIN = 30.0  # logits for each unit of expected liking, while no theme stands out
FULL_BONUS_SHARE, FULL_BONUS_EFFECT = 0.02, 0.8
SAMPLED_LINES = 1000
FIT_MARGIN = 4.0  # how far a favoured line's scene may be behind the picture's nearest
LONGEST_RUN = 4  # after this many favoured posts in a row, taste sits one out
IN_FAVOUR = 0.4
ECHO_POSTS, ECHO = 20, 0.65  # a line this close to a recent one gets no bonus


class Taste:
    def __init__(self, writer: Writer) -> None:
        self._writer = writer
        self._themes = find_themes(writer.repertoire)
        self._sample = self._themes[:: math.ceil(len(self._themes) / SAMPLED_LINES)].float()

    def contenders(self, brief: Brief) -> Tensor:
        """The lines that suit the picture well enough for taste to choose among them."""
        lines = torch.tensor(self._writer.shortlist(brief), dtype=torch.long)
        fit = brief.match.logits[self._writer.repertoire.line_scenes[lines]]
        return lines[fit >= brief.match.logits.max() - FIT_MARGIN]

    def bonus(self, history: Sequence[Reception], brief: Brief) -> Tensor | float:
        """What to add to the ranker's logit for each line."""
        positions = self._writer.positions
        posts = [post for post in history[-HISTORY:] if post.caption.line in positions]
        if count_votes(posts) < MIN_VOTES or not len(lines := self.contenders(brief)):
            return 0.0
        posted = torch.tensor([positions[post.caption.line] for post in posts])
        seen = self._themes[posted].float()
        chances, sizes = _favourites(seen, Evidence.of(posts))
        effects = (chances * sizes).sum(0)
        # The themes in doubt are tried in earnest, but a slight preference earns a slight bonus.
        size = float((chances * sizes.abs()).sum() / chances.sum().clamp(min=1e-9))
        ceiling = MAX_BONUS * min(1, size / FULL_BONUS_EFFECT)
        levels = torch.tensor([0.5, 1 - FULL_BONUS_SHARE])
        usual, best = (self._sample @ effects).quantile(levels).tolist()
        span = max(best - usual, MAX_BONUS / MAX_GAIN)
        if (seen[-LONGEST_RUN:] @ effects > usual + IN_FAVOUR * span).sum() == LONGEST_RUN:
            return 0.0
        favour = ceiling * (self._themes[lines].float() @ effects) / span
        favour = (favour - favour.min()).clamp(max=ceiling)
        vectors = self._writer.repertoire.line_vectors
        echoes = normalize(vectors[lines]) @ normalize(vectors[posted[-ECHO_POSTS:]]).T
        return torch.zeros(len(vectors)).index_put((lines,), favour * (echoes.amax(1) < ECHO))


def _favourites(themes: Tensor, evidence: Evidence) -> tuple[Tensor, Tensor]:
    """For each favourite, the chance that it is each theme, and that theme's effect if so."""
    liking, weights = (torch.tensor(a).float() for a in (evidence.liking, evidence.weights))
    themes = themes - weights @ themes / weights.sum()
    precision = weights @ themes.square() + EFFECT_SPREAD**-2
    chances, sizes = torch.zeros(2, len(FAVOURITE_ODDS), themes.shape[1])
    no_favourite = torch.zeros(1)
    for rank, odds in enumerate(FAVOURITE_ODDS):
        unexplained = liking - themes @ (chances * sizes).sum(0)
        sizes[rank] = ((weights * unexplained) @ themes + EFFECT * EFFECT_SPREAD**-2) / precision
        fit = sizes[rank].square() * precision - (EFFECT / EFFECT_SPREAD) ** 2
        log_bayes_factors = (fit - (precision * EFFECT_SPREAD**2).log()) / 2
        log_odds = log_bayes_factors + math.log(odds / themes.shape[1])
        chances[rank] = torch.cat([no_favourite, log_odds]).softmax(0)[1:]
    return chances, sizes
