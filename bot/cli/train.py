import json
from datetime import UTC, datetime
from pathlib import Path

import click

from bot.cli._report import json_option

PARTS = ("filter", "lens", "describer", "captioner", "ranker", "humour")
OWN_LINES = "lines.txt"


@click.command()
@click.option(
    "--data",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="Train from scratch on the public data in this folder.",
)
@click.option(
    "--only", type=click.Choice(PARTS), multiple=True, help="With --data: just this part."
)
@click.option(
    "--lines",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help=f"Your own scenes and lines. Default: {OWN_LINES} in the data folder.",
)
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    help="Write the model here, and leave the bot's current one as it is.",
)
@json_option
def train(
    data: Path | None, only: tuple[str, ...], lines: Path | None, out: Path | None, as_json: bool
) -> None:
    """Teach the captioner your own lines, or reproduce all the weights.

    A run that was stopped goes on from its last finished pass.
    """
    from bot.settings import load_settings
    from inference.captioner.corpus import read_scenes, shipped_files
    from inference.hub import promote, shipped_weights

    home = load_settings().home
    if lines is None and (home / OWN_LINES).exists():
        lines = home / OWN_LINES
    if data is None and (only or lines is None):
        raise click.UsageError(
            f"Write your own lines in {home / OWN_LINES}, or give --data to train from scratch."
        )
    scenes = read_scenes(*shipped_files(), *filter(None, [lines]))

    from inference.ethics.training import train_filter
    from inference.learning.humour_training import train_humour
    from inference.training import recipes

    weights, cache = out or home / "models" / "unfinished", home / "cache"
    recipes.start_from(shipped_weights(), weights)
    if data is None:
        recipes.add_lines(scenes, weights, cache)
    else:
        steps = {
            "filter": lambda: train_filter(data, weights),
            "lens": lambda: recipes.train_lens(data, weights, cache),
            "describer": lambda: recipes.train_descriptions(data, weights, cache),
            "captioner": lambda: recipes.train_captions(scenes, data, weights, cache),
            "ranker": lambda: recipes.train_ranker(data, weights, cache),
            "humour": lambda: train_humour(data, weights),
        }
        for part in PARTS:
            if part in (only or PARTS):
                steps[part]()
    if out is None:
        weights = weights.rename(weights.with_name(f"{datetime.now(UTC):%Y%m%d-%H%M%S}"))
        promote(weights)
    count = sum(len(scene.lines) for scene in scenes)
    result = {"weights": str(weights), "scenes": len(scenes), "lines": count}
    click.echo(json.dumps(result) if as_json else f"Wrote {weights}, which knows {count:,} lines.")
