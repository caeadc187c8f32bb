import json
from typing import TextIO

import click

from bot.cli._lines import batches_of_lines, printable, text_file
from bot.cli._report import json_option


@click.command()
@click.argument("file", type=text_file)
@json_option
def check(file: TextIO, as_json: bool) -> None:
    """Run each line of FILE through the ethics filter, as a member's caption.

    FILE is UTF-8 text, or - for standard input. The level is strict, the default for chats.
    """
    from inference.ethics import Gate

    gate = Gate()
    for texts in batches_of_lines(file):
        for text, verdict in zip(texts, gate.check(texts), strict=True):
            if as_json:
                row = {"text": text, "allowed": verdict.allowed, "reason": verdict.reason}
                click.echo(json.dumps(row))
            else:
                outcome = "allowed" if verdict.allowed else f"blocked ({verdict.reason})"
                click.echo(f"{outcome}: {printable(text)}")
