import json
import lzma
import random

import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.cli import main
from inference.errors import Unavailable
from inference.learning.humour import Humour
from inference.learning.humour_training import ranked_contests, train_humour

JOKE = "I'm afraid we'll have to let you go, but we'd like to keep the chair."


@pytest.fixture(scope="module")
def humour():
    return Humour()


def rate(data):
    return CliRunner().invoke(main, ["rate", "--texts", "-", "--json"], input=data)


def test_the_command_scores_each_line_in_order():
    lines = [JOKE, "", "lol a chair"]
    rows = [json.loads(row) for row in rate("\n".join(lines)).stdout.splitlines()]
    assert [row["input"] for row in rows] == lines
    assert 1 >= rows[0]["humour"] > rows[2]["humour"] > rows[1]["humour"] == 0


def test_a_file_from_windows_gives_the_same_scores():
    assert rate(f"{JOKE}\r\n".encode("utf-8-sig")).stdout == rate(JOKE).stdout


def test_another_encoding_is_named():
    result = rate(JOKE.encode("utf-16"))
    assert result.exit_code == 1 and "not UTF-8" in result.output


def test_the_keyboard_and_the_neighbours_make_no_difference(humour):
    typed = " " + JOKE.replace("'", "’").replace(" ", "\N{NO-BREAK SPACE}")
    assert humour.rate(["something else", typed])[1] == pytest.approx(humour.rate([JOKE])[0])


@settings(max_examples=30)
@given(st.text(), st.sampled_from([1, 5000]))
def test_any_text_gets_a_score(humour, text, repeats):
    assert 0 <= humour.rate([text * repeats])[0] <= 1


def test_missing_weights_are_named(tmp_path):
    with pytest.raises(Unavailable, match=r"humour\.safetensors"):
        Humour(tmp_path)


def test_training_learns_the_crowds_taste_from_other_contests_only(tmp_path):
    chance, words = random.Random(0), ["a", "dog", "desk", "tax", "moon", "sits", "pun", "eats"]
    (tmp_path / "newyorker").mkdir()
    with lzma.open(tmp_path / "newyorker/captions.jsonl.xz", "wt") as file:
        for contest in range(500, 520):
            for _ in range(40):
                caption = " ".join(chance.sample(words, 2))
                votes = {"funny": 9 * ("pun" in caption), "somewhat": 1, "unfunny": 5}
                row = {"contest": contest, "caption": f"{caption} {contest}", **votes}
                print(json.dumps(row), file=file)
    train_humour(tmp_path, tmp_path)
    seen, unseen = (ranked_contests(tmp_path, held_out) for held_out in (False, True))
    assert unseen and not set().union(*seen) & set().union(*unseen)
    best, worst = Humour(tmp_path).rate([unseen[0][0], unseen[0][-1]])
    assert best > worst + 0.3
