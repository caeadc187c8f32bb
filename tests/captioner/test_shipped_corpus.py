from collections import Counter

import pytest

from inference.captioner.corpus import Subject, read_scenes, shipped_files
from inference.captioner.repertoire import Repertoire
from inference.ethics import Gate
from inference.hub import shipped_weights
from inference.training.photos import is_held_out
from inference.training.ranker import shipped_judgements


@pytest.fixture(scope="module")
def scenes():
    return read_scenes(*shipped_files())


@pytest.fixture(scope="module")
def lines(scenes):
    return [line for scene in scenes for line in scene.lines]


def test_it_is_large(scenes, lines):
    assert len(lines) >= 50_000
    assert len(scenes) >= 4_000


def test_every_scene_has_a_subject_and_lines(scenes):
    assert [s.description for s in scenes if not s.subject_stated] == []
    assert [s.description for s in scenes if bool(s.lines) == (s.subject is Subject.GRIM)] == []


def test_every_line_is_scored_and_short(lines):
    rows = [row for path in shipped_files() for row in path.read_text().splitlines()]
    assert [row for row in rows if row and row[0] not in "#@" and not row[-1].isdigit()] == []
    assert [line.source for line in lines if line.score < 3] == []
    assert [line.source for line in lines if not 3 <= len(line.caption.text.split()) <= 20] == []


def test_no_line_stands_twice(lines):
    counts = Counter(line.caption.key for line in lines)
    assert [key for key, count in counts.items() if count > 1] == []


def test_every_line_passes_the_filter(lines):
    verdicts = Gate().check_own([line.caption.line for line in lines])
    assert [line.source for line, v in zip(lines, verdicts, strict=True) if not v.allowed] == []


def test_nothing_was_written_for_or_tuned_on_a_held_out_picture(scenes):
    used = {picture for scene in scenes for picture in scene.pictures}
    used |= {picture for picture, _, _ in shipped_judgements()}
    assert len(used) > 1000
    assert list(filter(is_held_out, used)) == []


def test_the_weights_know_exactly_these_lines(lines):
    assert Repertoire.load(shipped_weights()).lines == [line.caption.line for line in lines]


def test_the_weights_stay_small():
    files = [path for path in shipped_weights().iterdir() if path.is_file()]
    assert sum(path.stat().st_size for path in files) < 60_000_000
