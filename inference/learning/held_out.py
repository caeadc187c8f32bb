"""Whether one model predicts the held-out votes better than another, beyond luck."""

from collections.abc import Sequence

import numpy as np
import torch

from inference.captioner.writer import Writer
from inference.learning.checks import imagined_pictures
from inference.learning.tuning import corpus_example, likelihood
from inference.learning.votes import Evidence

STANDARD_ERRORS = 2.5  # luck passes this less than once in a hundred retrainings
MIN_OF_EACH = 10  # liked posts, and others
BATCH = 64
PICTURE_SIGNALS = ("scene_match", "scene_breadth", "line_match", "experience")


class HeldOut:
    """The posts whose captions are in this writer's repertoire."""

    def __init__(self, writer: Writer, chats: Sequence[Evidence]) -> None:
        rows = [
            (writer.positions[post.caption.line], number, liking > 0, weight)
            for number, chat in enumerate(chats)
            for post, liking, weight in zip(chat.posts, chat.liking, chat.weights, strict=True)
            if post.caption.line in writer.positions
        ]
        lines, chat, liked, self._weights = np.array(rows, float).reshape(-1, 4).T
        self._chats, self._liked = chat.astype(int), liked.astype(bool)
        self.lines, self._line_of_post = np.unique(lines.astype(int), return_inverse=True)

    @property
    def enough(self) -> bool:
        return _enough(self._liked)

    @torch.inference_mode()
    def scores(self, writer: Writer) -> np.ndarray:
        """The ranker's logit for each of `lines`, without the signals that need a picture."""
        known, lines = writer.repertoire, torch.from_numpy(self.lines)
        gains: list[float] = []
        for batch in map(torch.Tensor.tolist, lines.split(BATCH)):
            examples = [corpus_example(known, line) for line in batch]
            likelihoods = likelihood(writer.decoder, known, examples)[0].tolist()
            gains += map(writer.gain, batch, likelihoods)
        signals = writer.signals(imagined_pictures(writer, 1)[0])
        blind = {name: values for name, values in signals.items() if name not in PICTURE_SIGNALS}
        logits = (writer.ranker.weigh(blind) + writer.appeal)[lines]
        return (logits + writer.ranker.lstm_gain * torch.tensor(gains)).numpy()

    def accuracy(self, scores: np.ndarray) -> float:
        """How often a post above its chat's average is ranked over one below."""
        right = _shares_right(scores[self._line_of_post], self._liked, self._weights)
        return float(np.average(right[self._liked], weights=self._weights[self._liked]))

    def clearly_better(self, new: np.ndarray, old: np.ndarray) -> bool:
        """DeLong's test, without the chat that gains the most, so that none carries it alone."""
        everything = np.ones(len(self._liked), bool)
        by_chat = np.bincount(self._chats, self._weights * self._gains(new, old, everything))
        rest = self._chats != by_chat.argmax()
        liked, weights = self._liked[rest], self._weights[rest]
        if not _enough(liked):
            return False
        gains = self._gains(new, old, rest)
        gain = np.average(gains[liked], weights=weights[liked])
        variance = sum(
            np.square(weights[side] * (gains[side] - gain) / weights[side].sum()).sum()
            for side in (liked, ~liked)
        )
        return bool(gain > STANDARD_ERRORS * np.sqrt(variance))

    def _gains(self, new: np.ndarray, old: np.ndarray, posts: np.ndarray) -> np.ndarray:
        lines, facts = self._line_of_post[posts], (self._liked[posts], self._weights[posts])
        return _shares_right(new[lines], *facts) - _shares_right(old[lines], *facts)


def _enough(liked: np.ndarray) -> bool:
    return min(liked.sum(), (~liked).sum()) >= MIN_OF_EACH


def _shares_right(scores: np.ndarray, liked: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """For each post, the share of the opposite side against which it is ranked rightly."""
    shares = np.empty(len(scores))
    for side, signed in ((liked, scores), (~liked, -scores)):
        order = signed[~side].argsort()
        others, below = signed[~side][order], np.r_[0, weights[~side][order].cumsum()]
        ties_lose, ties_win = (
            below[others.searchsorted(signed[side], s)] for s in ("left", "right")
        )
        shares[side] = (ties_lose + ties_win) / 2 / below[-1]
    return shares
