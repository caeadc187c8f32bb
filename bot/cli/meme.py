from collections.abc import Iterator
from pathlib import Path

import click

from bot.cli._outputs import Outputs
from bot.cli._report import Row, json_option, report_each
from inference.orders import Caption, Order, Style

MAX_COUNT = 500


@click.command()
@click.argument("files", nargs=-1, required=True)
@click.option("-o", "--output", metavar="FILE|DIR/", help="Default: NAME-meme.jpg in this folder.")
@click.option("--text", metavar='"TOP|BOTTOM"', help="Use these words.")
@click.option("--about", metavar="TOPIC", help="Steer the joke to a topic.")
@click.option("--wild", is_flag=True, help="Let the LSTM compose a new line.")
@click.option("--style", type=click.Choice([style.value for style in Style]), default="auto")
@click.option("--count", type=click.IntRange(1, MAX_COUNT), default=1, help="Memes for each file.")
@click.option("--seed", type=int, help="The same seed gives the same captions.")
@json_option
def meme(
    files: tuple[str, ...],
    output: str | None,
    text: str | None,
    about: str | None,
    wild: bool,
    style: str,
    count: int,
    seed: int | None,
    as_json: bool,
) -> None:
    """Turn pictures or clips into memes."""
    from bot.cli._maker import configured_maker
    from bot.settings import load_settings
    from inference.files import different_memes, read_picture

    if text is not None and (about or wild or count > 1):
        raise click.UsageError("--text cannot go with --about, --wild or --count")
    outputs = Outputs(output, files, count)
    maker = configured_maker(load_settings())

    def make(name: str) -> Iterator[Row]:
        order = Order(
            read_picture(Path(name)),
            caption=None if text is None else Caption.parse(text),
            topic=about,
            wild=wild,
            style=Style(style),
            target=outputs.target,
            seed=seed,
            alt_text=False,
        )
        for made in different_memes(maker, order, count):
            path = outputs.write(name, made.file)
            yield {"output": str(path), "top": made.caption.top, "bottom": made.caption.bottom}

    report_each(files, make, "{output}: {top} | {bottom}", as_json)
