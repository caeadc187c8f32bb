from dataclasses import replace

import pytest
import torch

from inference.learning.checks import imagined_pictures
from inference.learning.taste import FIT_MARGIN, LONGEST_RUN, MAX_BONUS, Taste
from inference.orders import Caption, Order, Reception
from tests.learning.crowd import LIKES, indifferent, receptions


@pytest.fixture(scope="module")
def taste(writer):
    return Taste(writer)


@pytest.fixture
def briefs(writer):
    return imagined_pictures(writer, 40)


def choices(writer, taste, history, briefs):
    briefs = [replace(brief, bonus=taste.bonus(history, brief)) for brief in briefs]
    return [writer.recall(brief)[0].caption for brief in briefs]


def liked_share(captions):
    return sum(map(LIKES, captions)) / len(captions)


def other_posts_last(history):
    return sorted(history, key=lambda post: not LIKES(post.caption))


@pytest.mark.parametrize("groans", [1, 0], ids=["a chat that groans", "one that only laughs"])
def test_a_chat_gets_more_of_what_it_likes(writer, taste, briefs, groans):
    history = [replace(post, groans=groans * post.groans) for post in receptions(writer, 150)]
    before = liked_share(choices(writer, taste, [], briefs))
    after = liked_share(choices(writer, taste, other_posts_last(history), briefs))
    assert after > before + (1 - before) / 2


def test_a_favourite_theme_rests_after_a_run(writer, taste, briefs):
    history = other_posts_last(receptions(writer, 150))
    bonuses = torch.stack([taste.bonus(history, brief) for brief in briefs]).amax(0)
    favourites = bonuses.topk(LONGEST_RUN).indices.tolist()
    run = [Reception(writer.repertoire.caption(line), None, 2, 0) for line in favourites]
    assert taste.bonus(history + run[1:], briefs[-1]).any()
    assert taste.bonus(history + run, briefs[-1]) == 0
    assert taste.bonus(history + run + history[-1:], briefs[-1]).any()


def test_only_lines_that_suit_the_picture_get_a_bonus(writer, taste, briefs):
    history, favoured = other_posts_last(receptions(writer, 150)), 0
    for brief in briefs:
        bonus = taste.bonus(history, brief)
        behind = brief.match.logits.max() - brief.match.logits[writer.repertoire.line_scenes]
        assert 0 <= bonus.min() <= bonus.max() <= MAX_BONUS
        assert not bonus[behind > FIT_MARGIN + 1e-3].any()
        favoured += bool(bonus.any())
    assert favoured > len(briefs) / 2


def test_exploring_dies_down_in_a_chat_without_a_taste(writer, taste, briefs):
    def exploring(posts):
        histories = [receptions(writer, posts, indifferent, seed) for seed in range(8)]
        bonuses = [taste.bonus(history, brief) for history in histories for brief in briefs[:5]]
        return torch.stack([torch.as_tensor(bonus).max() for bonus in bonuses]).mean()

    assert exploring(10) > 1
    assert exploring(2000) < exploring(10) / 2


def test_silence_and_unknown_captions_change_nothing(writer, taste, briefs):
    silent = [replace(post, laughs=0, groans=0) for post in receptions(writer, 50)]
    unknown = [Reception(Caption("a composed line", str(n)), None, 9, 0) for n in range(50)]
    assert taste.bonus(silent + unknown, briefs[0]) == 0


def test_the_maker_follows_the_history_unless_a_topic_is_named(maker, photos):
    history = tuple(other_posts_last(receptions(maker.models.writer, 1500)))

    def captions(**wishes):
        orders = [Order(photo, seed=0, **wishes) for photo in photos.values()]
        return [choice.caption for order in orders for choice in maker.captions(order, 3)]

    assert liked_share(captions(history=history)) > liked_share(captions())
    assert captions(history=history, topic="taxes") == captions(topic="taxes")
