"""The shipped model on real photos."""

import io
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

from inference.captioner.corpus import Subject
from inference.captioner.public import PublicCaptions, save_public
from inference.captioner.scenes import unsuited_subjects
from inference.errors import BadInput, Refused
from inference.maker import MemeMaker
from inference.orders import Caption, Order, Origin, Rules


def subject_of(maker, scene):
    known = maker.models.writer.repertoire
    return known.subjects[known.scenes.index(scene)]


@pytest.mark.parametrize(
    ("photo", "words"),
    [
        ("cat", ("cat", "kitten", "tabby")),
        ("coffee", ("coffee", "espresso")),
        ("person", ("astronaut", "space")),
    ],
)
def test_the_caption_is_from_a_fitting_scene(maker, photos, photo, words):
    meme = maker.make(Order(photos[photo], seed=0))
    assert any(word in meme.scene for word in words)
    assert meme.origin is Origin.RECALLED
    assert meme.caption.top in meme.alt_text
    assert Image.open(io.BytesIO(meme.file.data)).size == (meme.file.width, meme.file.height)


@pytest.mark.parametrize(("photo", "never"), [("person", Subject.ANIMAL), ("cat", Subject.PERSON)])
@pytest.mark.parametrize("topic", [None, "dogs", "dating"])
def test_people_and_animals_never_swap_lines(maker, photos, photo, never, topic):
    choices = maker.captions(Order(photos[photo], topic=topic, seed=0), 30)
    assert len(choices) == 30
    assert never not in {subject_of(maker, choice.scene) for choice in choices}


def test_a_doubtful_picture_gets_no_animal_line():
    share = dict.fromkeys(Subject, 0.0) | {Subject.PERSON: 0.5, Subject.ANIMAL: 0.5}
    assert Subject.ANIMAL in unsuited_subjects(share)


def test_there_is_always_a_caption_that_a_chat_has_not_seen(maker, photos):
    seen = set()
    while len(seen) < 520:
        keys = [
            c.caption.key for c in maker.captions(Order(photos["cat"], avoid=frozenset(seen)), 40)
        ]
        assert not seen & set(keys) and len(set(keys)) == 40
        seen |= set(keys)


def test_a_seed_repeats(maker, photos):
    order = Order(photos["cat"], seed=7)
    assert maker.captions(order, 5) == maker.captions(order, 5)


@pytest.mark.parametrize("photo", ["cat", "person", "coffee"])
def test_a_topic_steers_the_joke(maker, photos, photo):
    def mentions(topic):
        choices = maker.captions(Order(photos[photo], topic=topic, seed=0), 5)
        return sum("monday" in choice.caption.text for choice in choices)

    assert mentions("mondays") >= 3 > mentions(None)


def test_wild_lines_are_new(maker, photos):
    known = {Caption.parse(line).key for line in maker.models.writer.repertoire.lines}
    for choice in maker.captions(Order(photos["cat"], wild=True, seed=0), 5):
        assert choice.origin is Origin.COMPOSED
        assert choice.caption.bottom and choice.caption.key not in known


def test_a_public_caption_is_recognised_however_it_is_typed(tmp_path):
    save_public(tmp_path, [Caption("ONE DOES NOT SIMPLY, WRITE A TEST!")])
    assert Caption("one does not simply", "write a test") in PublicCaptions(tmp_path)
    assert Caption("one does simply", "write a test") not in PublicCaptions(tmp_path)


def test_a_word_that_the_chat_blocked_stays_out_of_the_bots_lines(maker, photos):
    order = Order(photos["cat"], seed=0)
    word = max(maker.captions(order, 1)[0].caption.key.split(), key=len)
    choices = maker.captions(replace(order, rules=Rules(blocked_words=frozenset([word]))), 10)
    assert all(word not in choice.caption.key.split() for choice in choices)


def test_members_text_and_topics_go_through_the_filter(maker, photos):
    with pytest.raises(Refused):
        maker.make(Order(photos["cat"], Caption("fuck", "this")))
    with pytest.raises(Refused):
        maker.make(Order(photos["cat"], topic="fucking"))
    with pytest.raises(BadInput, match="empty"):
        maker.make(Order(photos["cat"], Caption.parse(" | ")))


def test_a_picture_that_matches_a_grim_scene_is_told_apart(maker):
    writer = maker.models.writer
    for scene, grim in [("a coffin at a funeral", True), ("a cat sleeping on a bed", False)]:
        vector = writer.repertoire.scene_vectors[writer.repertoire.scenes.index(scene)]
        assert writer.matcher.match(vector).grim is grim


def test_why_names_the_scenes_and_draws_a_map(maker, photos):
    explanation = maker.explain(photos["cat"])
    shares = [share for _, share in explanation.scenes]
    assert any("cat" in scene for scene, _ in explanation.scenes)
    assert shares == sorted(shares, reverse=True) and 0 < sum(shares) <= 1
    assert Image.open(io.BytesIO(explanation.attention_map.data)).size == (512, 341)


def test_the_description_is_a_plain_sentence(maker, photos):
    description = maker.describe(photos["person"])
    assert description.startswith("A ") and description.endswith(".")
    assert {"woman", "man", "person", "girl"} & set(description.split())


def test_the_light_setting_needs_no_siglip(photos, monkeypatch):
    monkeypatch.delattr("inference.captioner.eyes.SiglipImages")
    meme = MemeMaker(light=True).make(Order(photos["cat"], seed=0))
    assert any(word in meme.scene for word in ("cat", "kitten", "tabby"))


def test_the_map_lights_up_the_subject(maker, photos):
    canvas = Image.new("RGB", (900, 450), "gray")
    canvas.paste(Image.open(io.BytesIO(photos["coffee"])).resize((400, 300)), (480, 75))
    file = io.BytesIO()
    canvas.save(file, "PNG")
    lit = Image.open(io.BytesIO(maker.explain(file.getvalue()).attention_map.data)).convert("L")
    light = np.asarray(lit) / np.asarray(canvas.convert("L").resize(lit.size)).clip(min=30)
    around_the_cup, far_from_it = light[60:200, 300:470], light[60:200, :170]
    assert around_the_cup.mean() > 1.5 * far_from_it.mean()
