import random

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from inference.captioner.decoder import GRID_CELLS, GRID_SIZE, Decoder, Shape
from inference.captioner.guides import is_garbled, known_phrases, whole_lines
from inference.captioner.search import search
from inference.captioner.vocabulary import Vocabulary, as_speech, caption_of, words_of
from inference.errors import Unavailable
from inference.orders import Caption
from inference.training.loop import Schedule, fit

LINES = [tuple(text.split()) for text in ("the cat | sat down", "a dog | ran off fast")]
GRIDS = torch.randn(2, GRID_CELLS, GRID_SIZE, generator=torch.Generator().manual_seed(0))
HINTS = torch.zeros(2, 1, 8)


def tiny():
    torch.manual_seed(0)
    shape = Shape(hints=1, hint_size=8, width=32, hidden=32)
    return Decoder(Vocabulary.count(LINES, 1), shape).eval()


def train(decoder, progress_file, fail_at=None):
    calls = []

    def pictures(batch, _):
        calls.append(batch)
        if len(calls) == fail_at:
            raise KeyboardInterrupt
        rows = [index % 2 for index in batch]
        return GRIDS[rows], HINTS[rows]

    sentences = [decoder.vocabulary.encode(words) for words in LINES] * 40
    fit(decoder, sentences, pictures, Schedule(6, 0.01, batch=8), progress_file)
    return len(calls)


def test_it_learns_to_tell_pictures_apart_by_the_grid_alone(tmp_path):
    decoder = tiny()
    train(decoder, tmp_path / "progress.pt")
    decoder.save(tmp_path / "model.safetensors")
    decoder = Decoder.load(tmp_path / "model.safetensors")
    said = [search(decoder, decoder.look(GRIDS[[i]], HINTS[[i]]), 1)[0].words for i in range(2)]
    assert said == LINES


def test_a_stopped_run_resumes_and_ends_with_the_same_weights(tmp_path):
    unbroken, resumed = tiny(), tiny()
    assert train(unbroken, tmp_path / "unbroken.pt") == 60
    with pytest.raises(KeyboardInterrupt):
        train(tiny(), tmp_path / "resumed.pt", fail_at=45)
    assert train(resumed, tmp_path / "resumed.pt") == 20
    torch.testing.assert_close(resumed.state_dict(), unbroken.state_dict())


def test_a_damaged_file_says_what_to_do(tmp_path):
    path = tmp_path / "model.safetensors"
    tiny().save(path)
    path.write_bytes(path.read_bytes()[:-100])
    with pytest.raises(Unavailable, match="damaged"):
        Decoder.load(path)


words = st.sampled_from(["the", "cat", "dog", "|", "unheard-of"])


@given(st.sets(st.lists(words, min_size=1, max_size=6).map(tuple), min_size=1, max_size=6))
def test_a_guided_search_finds_each_line_with_its_true_likelihood(lines):
    decoder = tiny()
    with torch.no_grad():
        memory = decoder.look(GRIDS[:1], HINTS[:1])
        found = dict(search(decoder, memory, 6, whole_lines(dict.fromkeys(lines, 0.0))))
        assert set(found) == lines
        for line, log_probability in found.items():
            surprise = decoder.surprise([decoder.vocabulary.encode(line)], memory)
            assert log_probability == pytest.approx(-float(surprise), abs=1e-3)


def test_a_narrow_search_follows_the_most_promising_line():
    decoder = tiny()
    memory = decoder.look(GRIDS[:1], HINTS[:1])
    for best in LINES:
        guide = whole_lines({line: 100.0 * (line == best) for line in LINES})
        assert search(decoder, memory, 1, guide)[0].words == best


def test_known_phrases_splice_lines_where_they_share_two_words():
    lines = [("i", "want", "the", "cat"), ("you", "want", "the", "dog")]
    decoder = tiny()
    guide = known_phrases(lines, random.Random(0), noise=1)
    found = search(decoder, decoder.look(GRIDS[:1], HINTS[:1]), 10, guide)
    expected = {f"{who} want the {what}" for who in ("i", "you") for what in ("cat", "dog")}
    assert {" ".join(sentence.words) for sentence in found} == expected


@pytest.mark.parametrize(
    ("text", "garbled"),
    [
        ("me: one more episode | the sun, at 6:30", False),
        ("no second half in this line", True),
        ("too | short", True),
        ("all of this on the top | one", True),
        ("in the room | in the room again", True),
    ],
)
def test_garbled_lines_are_told_from_sound_ones(text, garbled):
    caption = Caption.parse(text)
    assert is_garbled(words_of(caption), halves=2) is garbled
    assert caption_of(words_of(caption)) == caption


@pytest.mark.parametrize(
    ("line", "printed"),
    [
        ("i'm fine. it's the fish i mind", "“I'm fine. It's the fish I mind.”"),
        ("is it?", "“Is it?”"),
    ],
)
def test_a_cartoon_line_is_printed_as_speech(line, printed):
    assert as_speech(Caption(line)) == Caption(printed)
