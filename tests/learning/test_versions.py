import itertools
import os
from pathlib import Path

import numpy as np
import pytest
from safetensors.numpy import save_file

from bot.learning.versions import KEPT, Card, Versions
from inference.errors import BadInput
from inference.hub import CAPTIONER_FILE, current_weights, promote, shipped_weights

LEARNT = {"a | b": [2, 1]}
NUMBERS = itertools.count()


class Killed(BaseException):
    pass


def write_model(folder):
    folder.mkdir(parents=True)
    save_file({"weight": np.array([next(NUMBERS)])}, folder / CAPTIONER_FILE)
    return folder


def publish(versions):
    write_model(versions.scratch)
    live = versions.live()
    base = versions.base_of(live)
    return versions.publish(Card(base.name, base.id, live.name, 500, 0.6, 0.5), LEARNT)


@pytest.fixture
def versions(home):
    return Versions(home)


def test_pruning_spares_the_operators_own_models(versions):
    own = write_model(versions.folder / "20200101-000000")
    promote(own)
    published = [publish(versions) for _ in range(KEPT + 3)]
    assert KEPT <= sum(bool(version.card) for version in versions.all()) <= KEPT + 2
    assert versions.live() == published[-1]
    assert versions.base_of(versions.live()).weights == own
    assert versions.roll_back() == published[-2]


def test_rolling_back_skips_a_model_that_was_rolled_back_before(versions):
    first, _ = publish(versions), publish(versions)
    assert versions.roll_back() == first
    publish(versions)
    assert versions.roll_back() == first


@pytest.mark.parametrize("name", [None, "nope", "..", "../models", "current", "retraining"])
def test_a_rollback_to_nothing_is_refused(versions, name):
    write_model(versions.scratch)
    with pytest.raises(BadInput):
        versions.roll_back(name)
    assert versions.live().name == "shipped"


def test_a_damaged_model_is_not_rolled_back_to(versions):
    first, second = publish(versions), publish(versions)
    (first.weights / CAPTIONER_FILE).write_bytes(b"cut sho")
    with pytest.raises(BadInput, match="damaged"):
        versions.roll_back()
    assert versions.live() == second


def test_a_model_is_dropped_once_its_base_has_changed(versions):
    own = write_model(versions.folder / "20200101-000000")
    promote(own)
    retrained = publish(versions).id
    assert versions.drop_outdated({"a | b": [3, 1]}) == []
    save_file({"weight": np.array([-1])}, own / CAPTIONER_FILE)
    assert versions.drop_outdated(LEARNT) == [retrained]
    assert versions.live().weights == own


def test_a_deleted_folder_falls_back_on_the_shipped_model(versions, home):
    publish(versions).weights.rename(home / "elsewhere")
    assert current_weights(home) == shipped_weights()


@pytest.mark.parametrize("step", range(14))
def test_a_kill_between_any_two_steps_leaves_a_whole_model(versions, monkeypatch, step):
    first, steps = publish(versions), itertools.count()

    def mortal(function):
        def call(*args, **kwargs):
            if next(steps) == step:
                raise Killed
            return function(*args, **kwargs)

        return call

    with monkeypatch.context() as patch, pytest.raises(Killed):
        for owner, name in [(Path, "write_text"), (os, "rename"), (os, "replace"), (os, "unlink")]:
            patch.setattr(owner, name, mortal(getattr(owner, name)))
        publish(versions)
        versions.drop_outdated({})
    assert versions.live() in versions.all()
    assert step > 4 or versions.live() == first

    versions.clear_scratch()
    versions.drop_outdated({})
    assert [version.name for version in versions.all()] == ["shipped"]
