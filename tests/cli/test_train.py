"""The whole training recipe at toy size, with the real encoders."""

import json
import lzma
import shutil
from pathlib import Path

import pytest
from PIL import Image

from inference.captioner.corpus import Subject
from inference.captioner.ranker import Ranker
from inference.captioner.repertoire import Repertoire
from inference.hub import current_weights

SCENES = {
    "a tabby cat": "animal",
    "a dog": "animal",
    "an astronaut": "person",
    "a cup of coffee": "thing",
    "a bus": "thing",
    "a kitchen": "thing",
}
OWN = "\ufeff# Our Striped Tabby Cat Face\r\n\r\nMochi Has Read It | And Wants Changes\r\n"


def write_rows(path, rows):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(lzma.compress("\n".join(map(json.dumps, rows)).encode()))


@pytest.fixture
def toy(memebot, monkeypatch):
    """A corpus, judgements and a data folder that stand in for the shipped and public ones."""
    lines = {
        scene: [f"look, {scene} | and it is {w}" for w in ("here", "late")] for scene in SCENES
    }
    blocks = [f"# {s} [{SCENES[s]}]\n" + "".join(f"{x} | 4\n" for x in lines[s]) for s in SCENES]
    Path("corpus.txt").write_text("".join(blocks))
    monkeypatch.setattr("inference.captioner.corpus.shipped_files", lambda: [Path("corpus.txt")])
    folders = {
        "photos/coco": "coffee.jpg",
        "photos/imagenet": "cat.jpg",
        "memes/templates": "person.jpg",
        "flickr8k/images": "person.jpg",
    }
    for folder, photo in folders.items():
        Path("data", folder).mkdir(parents=True)
        shutil.copy(photo, Path("data", folder))
    Path("data/newyorker/cartoons").mkdir(parents=True)
    Image.linear_gradient("L").save("data/newyorker/cartoons/1.png")
    monkeypatch.setattr("inference.training.photos.HELD_OUT_ONE_IN", {})
    described = {"image": "images/person.jpg", "split": "train", "captions": ["Astronaut ."] * 20}
    write_rows(Path("data/flickr8k/captions.jsonl.xz"), [described])
    write_rows(Path("data/memes/captions.jsonl.xz"), [{"boxes": ["look, a", "and it is here"]}])
    write_rows(Path("data/newyorker/captions.jsonl.xz"), [{"caption": "Sit."}])
    write_rows(Path("data/titles/photo-titles.jsonl.xz"), [{"title": "My cat"}])
    judged = [
        (f"{folder}/{folders[folder]}", line, 4 if folders[folder][:-4] in scene else 2)
        for folder in ("photos/coco", "photos/imagenet")
        for scene in SCENES
        for line in lines[scene]
    ]
    monkeypatch.setattr("inference.training.recipes.shipped_judgements", lambda: judged)


def test_train_from_scratch_then_add_an_in_joke(memebot, toy, home, monkeypatch):
    parts = [f"--only={part}" for part in ("lens", "describer", "captioner", "ranker")]
    (row,) = memebot("train", "--data", "data", "--out", "toy", *parts).rows
    assert row == {"weights": "toy", "scenes": 6, "lines": 12}
    assert Ranker.load(Path("toy")).scene_match > 0
    assert not (home / "models" / "current").exists()

    monkeypatch.setattr("inference.hub.shipped_weights", lambda: Path("toy"))
    (home / "lines.txt").write_text(OWN, newline="")
    assert memebot("train").rows[0]["lines"] == 13
    assert Repertoire.load(current_weights(home)).subjects[-1] is Subject.ANIMAL
    rows = memebot("meme", "cat.jpg", "--count", "3").rows
    assert "mochi has read it" in [row["top"] for row in rows]
    assert memebot("describe", "person.jpg").rows[0]["description"].startswith("Astronaut")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("# our cat\nfine | line\nno bar", "own.txt, line 3: write it as"),
        ("# our cat\nfuck | off", "own.txt, line 2: the ethics filter refuses it"),
    ],
)
def test_a_bad_line_is_named_and_the_model_stays(memebot, home, content, message):
    Path("own.txt").write_text(content)
    before = current_weights(home)
    result = memebot("train", "--lines", "own.txt")
    assert result.exit_code == 1 and message in result.stderr
    assert current_weights(home) == before
