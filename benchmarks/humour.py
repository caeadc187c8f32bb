"""How often a top-1% caption is rated above one of the middle third, in unseen contests.

python -m benchmarks.humour --data DIR
"""

import random
from pathlib import Path

import click
import numpy as np
from scipy import stats

from benchmarks.intervals import mean_with_interval
from inference.captioner.repertoire import Repertoire
from inference.hub import shipped_weights
from inference.learning.humour import Humour
from inference.learning.humour_training import ranked_contests

MIDDLE_SAMPLE = 500
CORPUS_SAMPLE = 5000


def wins(top: np.ndarray, middle: np.ndarray) -> float:
    return float(np.sign(top[:, None] - middle).mean() + 1) / 2


@click.command()
@click.option("--data", type=Path, required=True)
@click.option("--weights", type=Path, default=shipped_weights)
def main(data: Path, weights: Path) -> None:
    humour, chance = Humour(weights), random.Random(0)
    by_humour, by_length = [], []
    for ranked in ranked_contests(data, held_out=True):
        middle = ranked[len(ranked) // 3 : 2 * len(ranked) // 3]
        sides = ranked[: len(ranked) // 100], chance.sample(middle, min(MIDDLE_SAMPLE, len(middle)))
        by_humour.append(wins(*(np.array(humour.rate(side)) for side in sides)))
        by_length.append(wins(*(-np.array([len(text) for text in side]) for side in sides)))
    print(f"{len(by_humour)} contests")
    print(f"humour ranker: {mean_with_interval(by_humour)}")
    print(f"the shorter caption: {mean_with_interval(by_length)}")

    known = Repertoire.load(weights)
    lines = chance.sample(range(len(known.lines)), CORPUS_SAMPLE)
    ratings = humour.rate([known.caption(line).text for line in lines])
    agreement = stats.spearmanr(ratings, known.line_scores[lines]).statistic
    print(f"Spearman correlation with the scores of {len(lines):,} corpus lines: {agreement:.3f}")


if __name__ == "__main__":
    main()
