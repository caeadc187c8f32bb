import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from inference.learning.appeal import fit_appeal, tally
from inference.learning.held_out import HeldOut
from inference.learning.votes import Evidence, capped, counted_votes, split
from inference.orders import Caption, Reception
from tests.learning.crowd import LIKES, indifferent, receptions

posts = st.builds(
    Reception, st.just(Caption("a", "b")), st.none(), st.integers(0, 10**6), st.integers(0, 50)
)
chats = st.lists(st.lists(posts, min_size=1, max_size=30), max_size=5)


def voted(*counts):
    return [Reception(Caption("a", "b"), None, *count) for count in counts]


def test_silence_is_weak_and_lies_between_a_laugh_and_a_groan():
    evidence = Evidence.of(voted((1, 0), (0, 0), (0, 1)))
    assert evidence.liking[0] > evidence.liking[1] > evidence.liking[2]
    assert evidence.weights[1] < evidence.weights[2] / 3


@given(chats)
def test_no_chat_outweighs_the_next(chats):
    weights = sorted(chat.weights.sum() for chat in capped(chats))
    assert not weights or weights[-1] == pytest.approx(weights[-2])


@given(chats)
def test_a_later_split_holds_out_nothing_that_an_earlier_one_trained_on(chats):
    for posts in chats:
        (earlier,), _ = split([posts[:-1]])
        (later,), (newest,) = split([posts])
        assert len(earlier) <= len(later) and [*later, *newest] == posts


def test_a_chat_counts_for_no_more_votes_than_the_next():
    assert counted_votes([]) == counted_votes([voted((900, 100))]) == 0
    assert counted_votes([voted((900, 100)), voted((7, 3)), voted((2, 0))]) == 22


def test_appeal_reaches_lines_that_nobody_voted_on_and_favours_no_scene(writer):
    tallies = tally(capped([receptions(writer, 300, seed=seed) for seed in range(4)]))
    appeal, known = fit_appeal(writer, tallies).numpy(), writer.repertoire
    captions = [known.caption(line) for line in range(len(appeal))]
    unseen, liked = np.array([(c not in tallies, LIKES(c)) for c in captions]).T
    assert appeal[unseen & liked].mean() > appeal[unseen & ~liked].mean() + 0.5
    by_scene = np.bincount(known.line_scenes, appeal) / np.bincount(known.line_scenes)
    assert by_scene.std() < appeal.std() / 4


def truth(writer, held_out):
    return np.array([float(LIKES(writer.repertoire.caption(line))) for line in held_out.lines])


def test_accuracy_is_the_weighted_share_of_rightly_ordered_pairs(writer):
    chats = capped([receptions(writer, 40, seed=seed) for seed in range(2)])
    held_out = HeldOut(writer, chats)
    rows = [
        (LIKES(post.caption), liking, weight)
        for chat in chats
        for post, liking, weight in zip(chat.posts, chat.liking, chat.weights, strict=True)
    ]
    pairs = [((a - b + 1) / 2, u * v) for a, x, u in rows for b, y, v in rows if x > 0 >= y]
    right, weights = zip(*pairs, strict=True)
    expected = np.average(right, weights=weights)
    assert held_out.accuracy(truth(writer, held_out)) == pytest.approx(expected)


def test_luck_is_hardly_ever_clearly_better(writer):
    held_out = HeldOut(writer, capped([receptions(writer, 80, seed=seed) for seed in range(4)]))
    draws = np.random.default_rng(0).normal(size=(500, 2, len(held_out.lines)))
    assert sum(held_out.clearly_better(new, old) for new, old in draws) <= 3
    assert held_out.clearly_better(truth(writer, held_out), draws[0, 0])


def test_one_chats_taste_is_not_clearly_better(writer):
    chats = [receptions(writer, 2000), receptions(writer, 2000, indifferent, seed=1)]
    held_out = HeldOut(writer, capped(chats))
    knowing, flat = truth(writer, held_out), np.zeros(len(held_out.lines))
    assert held_out.accuracy(knowing) > 0.57
    assert not held_out.clearly_better(knowing, flat)
