import json
from itertools import islice
from typing import TextIO

import click

from bot.cli._report import json_option
from inference.errors import BadInput

LINES_AT_ONCE = 1024


@click.command()
@click.argument("file", type=click.File(encoding="utf-8-sig"))
@json_option
def check(file: TextIO, as_json: bool) -> None:
    """Run each line of FILE through the ethics filter, as a member's caption.

    FILE is UTF-8 text, or - for standard input. The level is strict, the default for chats.
    """
    from inference.ethics import Gate

    gate = Gate()
    while texts := _next_lines(file):
        for text, verdict in zip(texts, gate.check(texts), strict=True):
            if as_json:
                row = {"text": text, "allowed": verdict.allowed, "reason": verdict.reason}
                click.echo(json.dumps(row))
            else:
                outcome = "allowed" if verdict.allowed else f"blocked ({verdict.reason})"
                printable = "".join(c if c.isprintable() else " " for c in text)
                click.echo(f"{outcome}: {printable}")


def _next_lines(file: TextIO) -> list[str]:
    try:
        return [line.removesuffix("\n") for line in islice(file, LINES_AT_ONCE)]
    except UnicodeDecodeError:
        raise BadInput("The input is not UTF-8 text. Save it as UTF-8.") from None
