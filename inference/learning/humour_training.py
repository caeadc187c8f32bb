"""Trains the humour ranker. It takes about three minutes on one core."""

from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import torch
from scipy import sparse
from scipy.sparse.linalg import lsqr

from inference.checkpoints import save_checkpoint
from inference.learning.humour import BUCKETS, FILE, KINDS, phrase_buckets, plain
from inference.text_encoder import TextEncoder
from inference.training.linear import ridge
from inference.training.photos import is_held_out
from inference.training.rows import read_rows

PHRASE_DAMPING = 2.5
RARITY_SCALE, RARITY_LEVELS = 0.2, 8
MEANING_RIDGE = 10.0
MEANING_SHARE = 0.55
EMBEDDED_SHARE = 0.1  # of the ordinary captions; it grows with a caption's weight
LOGISTIC_SPREAD = 1.7  # the sigmoid of a normal score with this spread is close to its percentile


def ranked_contests(data: Path, held_out: bool) -> list[list[str]]:
    """Each contest's captions, the crowd's favourite first."""
    contests = defaultdict(list)
    for row in read_rows(data / "newyorker/captions.jsonl.xz"):
        if votes := row["funny"] + row["somewhat"] + row["unfunny"]:
            mean = (2 * row["funny"] + row["somewhat"]) / votes
            contests[row["contest"]].append((-mean, -votes, row["caption"]))
    return [
        [caption for _, _, caption in sorted(rows)]
        for contest, rows in sorted(contests.items())
        if is_held_out(f"newyorker/cartoons/{contest}.webp") == held_out
    ]


def train_humour(data: Path, out: Path) -> None:
    """Reads the public data in the folder `data`, and writes the weights into the folder `out`."""
    contests = ranked_contests(data, held_out=False)
    texts = [caption for contest in contests for caption in contest]
    beaten = np.concatenate([np.linspace(1, 0, len(contest)) for contest in contests])
    # The crowd votes most on the best captions, so only the order near the top is reliable.
    merit = 2.5 * beaten**3
    weights = 1 + (beaten > 0.9) + 2 * (beaten > 0.98)

    tables = [_phrase_table(map(plain, contest)) for contest in contests]
    table = sparse.vstack(tables, "csr")
    spread = sum(np.bincount(each.indices, minlength=BUCKETS) > 0 for each in tables)
    phrases = _fit_phrases(table, np.asarray(spread), merit, weights)

    draws = np.random.default_rng(0).random(len(texts))
    sample = np.flatnonzero(draws < EMBEDDED_SHARE * weights)
    vectors = torch.from_numpy(TextEncoder().embed([plain(texts[i]) for i in sample]))
    meaning = MEANING_SHARE * ridge(vectors, torch.tensor(merit[sample]).float(), MEANING_RIDGE)[0]

    scores = torch.tensor(table[sample] @ phrases) + vectors @ meaning
    typical = scores[torch.from_numpy(draws[sample] < EMBEDDED_SHARE)]
    scale = LOGISTIC_SPREAD / typical.std()
    tensors = {
        "phrases": torch.tensor(phrases) * scale,
        "meaning": meaning * scale,
        "offset": -typical.median()[None] * scale,
    }
    save_checkpoint(out / FILE, tensors, {"contests": len(contests), "captions": len(texts)})


def _fit_phrases(
    table: sparse.csr_matrix, spread: np.ndarray, merit: np.ndarray, weights: np.ndarray
) -> np.ndarray:
    """Ridge regression. Phrases found in about as many contests share a part of their weight.

    So even a phrase that was never seen has one: rare wording is a sign in itself.
    """
    # A caption of a new contest will not have its own contest counted in the spread.
    rarity_in_training = table @ _rarity(np.maximum(spread - 1, 0))
    roots = np.sqrt(weights / weights.mean()).astype(np.float32)
    inputs = sparse.diags(roots) @ sparse.hstack([table, rarity_in_training], "csr")
    targets = ((merit - np.average(merit, weights=weights)) * roots).astype(np.float32)
    fitted = lsqr(inputs, targets, damp=PHRASE_DAMPING, iter_lim=50)[0]
    return fitted[:BUCKETS] + _rarity(spread) @ fitted[BUCKETS:]


def _rarity(spread: np.ndarray) -> sparse.csr_matrix:
    """Maps each bucket to a column for its kind and its level of rarity."""
    buckets = np.arange(BUCKETS)
    levels = np.minimum(np.log2(spread + 1).astype(int), RARITY_LEVELS - 1)
    return sparse.csr_matrix(
        (np.full(BUCKETS, RARITY_SCALE, np.float32), (buckets, levels * KINDS + buckets % KINDS)),
        shape=(BUCKETS, RARITY_LEVELS * KINDS),
    )


def _phrase_table(texts: Iterable[str]) -> sparse.csr_matrix:
    rows = [phrase_buckets(text) for text in texts]
    sizes = np.array([len(row) for row in rows])
    values = np.repeat(sizes**-0.5, sizes).astype(np.float32)
    return sparse.csr_matrix(
        (values, np.concatenate(rows), np.r_[0, sizes.cumsum()]), shape=(len(rows), BUCKETS)
    )
