from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.events import split_command
from bot.features.wishes import Wish, read_wish
from inference.errors import BadInput
from inference.orders import Caption, Style

WORDS = st.lists(st.sampled_from(["wild", "About", "bar", "claſſic", ":", " ", "\n", "é", "/"]))


@pytest.mark.parametrize(
    ("text", "wish"),
    [
        ("", Wish()),
        (" | ", Wish()),
        ("top | bottom", Wish(Caption("top", "bottom"))),
        ("| bottom", Wish(Caption("", "bottom"))),
        ("About Mondays", Wish(topic="Mondays")),
        ("WILD", Wish(wild=True)),
        ("bar", Wish(style=Style.BAR)),
        ("Cartoon wild about tax", Wish(topic="tax", wild=True, style=Style.CARTOON)),
        ("demotivator: a | b", Wish(Caption("a", "b"), style=Style.DEMOTIVATOR)),
        ("bar fight", Wish(Caption("bar fight"))),
        ("wild party", Wish(Caption("wild party"))),
        ("wildlife", Wish(Caption("wildlife"))),
        ("about time | you called", Wish(Caption("about time", "you called"))),
        ("about time |", Wish(Caption("about time"))),
        ("bar about to close | run", Wish(Caption("bar about to close", "run"))),
    ],
)
def test_what_follows_meme(text, wish):
    assert read_wish(text) == wish


@given(st.text() | WORDS.map("".join))
def test_no_text_breaks_the_reading(text):
    with suppress(BadInput):
        wish = read_wish(split_command(text)[1])
        assert not (wish.caption and (wish.topic or wish.wild))


@given(WORDS.map("".join))
def test_whatever_follows_a_bar_is_the_members_own(bottom):
    assert read_wish(f"about me | {bottom}").caption == Caption("about me", bottom.strip())
