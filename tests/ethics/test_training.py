import random
import re

import numpy as np
import pytest
import torch
from transformers import AutoModel, AutoTokenizer

from inference.checkpoints import save_checkpoint
from inference.ethics import Gate, Reason, multilingual
from inference.ethics.examples import KIND, Example
from inference.ethics.frames import Frames
from inference.ethics.meaning import FILENAME
from inference.ethics.public import corpus_lines
from inference.ethics.training import train_english, train_multilingual


@pytest.mark.parametrize("language", ["en", "ru"])
def test_every_frame_makes_a_whole_sentence(language):
    frames = Frames(language, random.Random(0))
    every_frame = [frame for section in frames.sections.values() for frame in section]
    sentences = [frames.draw(frame) for frame in every_frame * 10]
    assert [sentence for sentence in sentences if re.search("[<>{}]", sentence)] == []


def test_no_chat_sentence_is_repeated_or_has_two_labels():
    frames = Frames("en", random.Random(0))
    lines = [
        line for name, part in frames.sections.items() if name.endswith(" chat") for line in part
    ]
    assert len(set(lines)) == len(lines) > 1000


def test_corpus_lines_come_without_scores_or_headings(tmp_path, monkeypatch):
    file = tmp_path / "lines.txt"
    file.write_text(
        "# a cat [animal]\n@ a | b\nmy box | my rules | 4.5\n# a desk [cartoon]\nhi | 3\n"
    )
    monkeypatch.setattr("inference.ethics.public.shipped_files", lambda: [file])
    lines = [line for part in ("train", "tuning", "test") for line in corpus_lines(part)]
    assert sorted(lines) == ["hi", "my box | my rules"]


def test_the_numpy_encoder_agrees_with_transformers():
    text = "когда кот разбудил в пять утра, again"
    encoder = multilingual.MultilingualEncoder({})
    ids = AutoTokenizer.from_pretrained(multilingual.REPOSITORY)(text).input_ids
    with torch.no_grad():
        states = AutoModel.from_pretrained(multilingual.REPOSITORY)(torch.tensor([ids]))
    assert encoder.tokens(text) == ids
    assert np.allclose(encoder.pool([ids]), states.last_hidden_state.mean(1), atol=5e-3)


def test_what_training_learns_is_what_the_gate_serves(tmp_path):
    def lesson(refused, allowed):
        pairs = [(refused, (Reason.HARASSMENT,)), (allowed, KIND)]
        return [Example(f"{word} " * n, labels) for word, labels in pairs for n in range(1, 25)]

    tensors = train_english((0.3, lesson("turnip", "teapot")), (0.7, lesson("turnip", "bicycle")))
    tensors |= train_multilingual(lesson("репа", "поезд"))
    save_checkpoint(tmp_path / FILENAME, tensors, {})
    verdicts = Gate(tmp_path).check(["turnip turnip", "bicycle", "репа репа", "поезд"])
    assert [verdict.reason for verdict in verdicts] == [Reason.HARASSMENT, None] * 2
