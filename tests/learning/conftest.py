import shutil
from contextlib import closing
from dataclasses import replace

import pytest
import torch

from bot.storage import Store
from inference.captioner.corpus import Line
from inference.captioner.decoder import GRID_SIZE, Decoder, Shape
from inference.captioner.repertoire import Repertoire
from inference.captioner.vocabulary import Vocabulary, words_of
from inference.captioner.writer import FILE, Writer
from inference.hub import promote, shipped_weights
from inference.training.captioner import baselines
from inference.training.loop import Schedule, fit
from inference.training.recipes import start_from
from tests.learning.crowd import LIKES, fill

SCENES = 200


@pytest.fixture(scope="session")
def tiny_weights(tmp_path_factory):
    """A small LSTM, and the shipped scenes that have the most jokes about family."""
    weights = tmp_path_factory.mktemp("tiny")
    start_from(shipped_weights(), weights)
    known = Repertoire.load(weights)
    liked = torch.tensor([float(LIKES(known.caption(i))) for i in range(len(known.lines))])
    scenes = known.line_scenes.bincount(liked).topk(SCENES).indices.sort().values
    lines = torch.isin(known.line_scenes, scenes).nonzero()[:, 0]
    captions = [known.caption(line) for line in lines]
    torch.manual_seed(0)
    decoder = Decoder(Vocabulary.count(map(words_of, captions), 3), Shape(4, width=16, hidden=16))
    decoder.fit_hint_scale(known.scene_vectors)
    sentences = [decoder.vocabulary.encode(words_of(caption)) for caption in captions]
    vectors = known.scene_vectors[known.line_scenes[lines]]

    def pictures(batch, chance):
        return torch.zeros(len(batch), 1, GRID_SIZE), vectors[batch, None].expand(-1, 4, -1)

    progress = tmp_path_factory.mktemp("progress") / "tiny.pt"
    fit(decoder, sentences, pictures, Schedule(passes=2, learning_rate=0.03), progress)
    decoder.save(weights / FILE)
    replace(
        known,
        scenes=[known.scenes[scene] for scene in scenes],
        subjects=[known.subjects[scene] for scene in scenes],
        lines=[caption.line for caption in captions],
        scene_vectors=known.scene_vectors[scenes],
        line_scenes=torch.searchsorted(scenes, known.line_scenes[lines]).int(),
        line_scores=known.line_scores[lines],
        line_vectors=known.line_vectors[lines],
        line_baselines=baselines(decoder, [(0, Line(caption, 0)) for caption in captions]),
    ).save(weights)
    return weights


@pytest.fixture(scope="session")
def writer(tiny_weights):
    return Writer(tiny_weights)


@pytest.fixture
def own(tiny_weights, home):
    """The tiny model, live in the data folder as `memebot train` would leave it."""
    weights = shutil.copytree(tiny_weights, home / "models" / "20200101-000000")
    promote(weights)
    return weights


@pytest.fixture(scope="session")
def voted_home(writer, tmp_path_factory):
    home = tmp_path_factory.mktemp("voted")
    with closing(Store(home)) as store:
        fill(store, writer)
    return home


@pytest.fixture
def votes(voted_home, home):
    """Four chats that share a taste."""
    shutil.copytree(voted_home, home, dirs_exist_ok=True)


@pytest.fixture
def store(home):
    with closing(Store(home)) as store:
        yield store
