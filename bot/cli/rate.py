import json
from typing import TextIO

import click

from bot.cli._lines import batches_of_lines, printable, text_file
from bot.cli._report import json_option


@click.command()
@click.option(
    "--texts",
    type=text_file,
    required=True,
    help="UTF-8 text with one caption a line, or - for standard input.",
)
@json_option
def rate(texts: TextIO, as_json: bool) -> None:
    """Score how funny each caption reads, from 0 to 1.

    The score was learnt from the votes in New Yorker caption contests, and is for English.
    """
    from inference.learning.humour import Humour

    humour = Humour()
    for batch in batches_of_lines(texts):
        for text, score in zip(batch, humour.rate(batch), strict=True):
            row = {"input": text, "humour": round(score, 5)}
            click.echo(json.dumps(row) if as_json else f"{score:.2f}  {printable(text)}")
