"""From laughs and groans to evidence: how much each post was liked, and how far to trust that."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from inference.orders import Reception

SILENCE = 0.3  # the weight of a post without votes; one vote weighs 1, and many approach 2
USUAL_VARIANCE, USUAL_POSTS = 0.5, 2.0  # stands in for the spread of a chat with few posts
HELD_OUT = 0.25


@dataclass(frozen=True)
class Evidence:
    """One chat's posts, oldest first."""

    posts: Sequence[Reception]
    liking: np.ndarray  # in standard deviations above the chat's average post
    weights: np.ndarray

    @classmethod
    def of(cls, posts: Sequence[Reception]) -> "Evidence":
        """A chat is measured against itself, so one that never groans still ranks its posts."""
        laughs, groans = np.array([(post.laughs, post.groans) for post in posts], float).T
        votes = laughs + groans
        weights = np.maximum(SILENCE, 2 * votes / (votes + 1))
        liking = np.sqrt(laughs) - np.sqrt(groans)
        liking -= np.average(liking, weights=weights)
        variance = (weights @ liking**2 + USUAL_POSTS * USUAL_VARIANCE) / (
            weights.sum() + USUAL_POSTS
        )
        return cls(posts, liking / np.sqrt(variance), weights)


def count_votes(posts: Sequence[Reception]) -> float:
    return sum(post.laughs + post.groans for post in posts)


def counted_votes(chats: Sequence[Sequence[Reception]]) -> int:
    """No chat counts for more than the next busiest, so a lone chat counts for nothing."""
    counts = sorted(map(count_votes, chats))
    return round(sum(counts[:-1]) + sum(counts[-2:-1]))


def split(
    chats: Sequence[Sequence[Reception]],
) -> tuple[list[Sequence[Reception]], list[Sequence[Reception]]]:
    """Each chat's older and newest posts. No earlier retraining has learnt from the newest."""
    cuts = [(posts, len(posts) - round(HELD_OUT * len(posts))) for posts in chats]
    return [posts[:cut] for posts, cut in cuts], [posts[cut:] for posts, cut in cuts]


def capped(chats: Sequence[Sequence[Reception]]) -> list[Evidence]:
    """The chats that voted. The heaviest is scaled down to the weight of the next."""
    voting = [Evidence.of(posts) for posts in chats if count_votes(posts)]
    if len(voting) < 2:
        return []
    cap = sorted(chat.weights.sum() for chat in voting)[-2]
    return [replace(c, weights=c.weights * min(1, cap / c.weights.sum())) for c in voting]
