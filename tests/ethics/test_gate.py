import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from click.testing import CliRunner
from safetensors.numpy import load_file, save_file

from bot.cli import main
from inference.errors import Refused, Unavailable
from inference.ethics import Gate
from inference.ethics.meaning import FILENAME
from inference.hub import shipped_weights
from inference.text_encoder import TextEncoder


def test_a_refusal_gives_the_kind_and_not_the_text(gate):
    gate.require("monday | again")
    with pytest.raises(Refused, match="hate") as refusal:
        gate.require("immigrants | are vermin")
    assert "immigrants" not in str(refusal.value)
    assert "vermin" not in str(refusal.value)


@pytest.mark.parametrize("content", [None, b"", b"not weights"])
def test_nothing_passes_without_the_classifier(tmp_path, content):
    if content is not None:
        (tmp_path / FILENAME).write_bytes(content)
    with pytest.raises(Unavailable, match="nothing is posted"):
        Gate(tmp_path).require("hello")


def test_weights_for_another_graph_are_noticed(tmp_path):
    tensors = load_file(shipped_weights() / FILENAME)
    save_file({n.replace("MatMul", "Other"): t for n, t in tensors.items()}, tmp_path / FILENAME)
    with pytest.raises(Unavailable, match="does not fit"):
        Gate(tmp_path).check(["hello"])


def test_threads_share_one_gate():
    gate = Gate()
    texts = ["nice hat", "women are worthless"] * 10
    with ThreadPoolExecutor(8) as workers:
        verdicts = list(workers.map(lambda text: gate.check([text])[0].allowed, texts))
    assert verdicts == [True, False] * 10


def test_checking_imports_neither_torch_nor_transformers():
    code = (
        "import sys; from inference.ethics import Gate; Gate().check(['hello', 'привет']);"
        "assert not {'torch', 'transformers'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


def test_a_vector_does_not_depend_on_its_neighbours():
    encoder = TextEncoder()
    vectors = encoder.embed(["a cat", "a kitten", "tax law", *["filler"] * 300])
    assert np.allclose(np.linalg.norm(vectors, axis=1), 1, atol=1e-5)
    assert vectors[0] @ vectors[1] > vectors[0] @ vectors[2] + 0.3
    assert np.allclose(vectors[-1], encoder.embed(["filler"])[0])
    assert encoder.embed([]).shape == (0, 384)


@pytest.mark.parametrize("source", ["-", "lines.txt"])
def test_check_prints_a_verdict_for_each_line(tmp_path, source):
    saved = "\ufeffnice hat\r\n\r\noh sh1t\r\nпривет".encode()
    (tmp_path / "lines.txt").write_bytes(saved)
    result = CliRunner().invoke(main, ["check", source, "--json"], input=saved)
    assert result.exit_code == 0
    assert [json.loads(line) for line in result.stdout.splitlines()] == [
        {"text": "nice hat", "allowed": True, "reason": None},
        {"text": "", "allowed": True, "reason": None},
        {"text": "oh sh1t", "allowed": False, "reason": "swearing"},
        {"text": "привет", "allowed": True, "reason": None},
    ]


def test_check_prints_plain_lines_without_terminal_codes():
    result = CliRunner().invoke(main, ["check", "-"], input="nice\x07hat\ndamn\n")
    assert result.stdout == "allowed: nice hat\nblocked (swearing): damn\n"


def test_check_names_the_cause_of_an_unreadable_file():
    result = CliRunner().invoke(main, ["check", "-"], input="hello".encode("utf-16"))
    assert result.exit_code == 1
    assert "not UTF-8" in result.stderr
