"""Runs a command over several files: one result a line, and a bad file does not stop the rest."""

import json
import logging
from collections.abc import Callable, Iterable, Sequence

import click

from inference.errors import MemebotError, Unavailable

log = logging.getLogger(__name__)
Row = dict[str, str]

json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object a line.")


def report_each(
    inputs: Sequence[str], work: Callable[[str], Iterable[Row]], template: str, as_json: bool
) -> None:
    """`template` formats a row for people. Exits with status 1 if any file failed."""
    failed = False
    for name in inputs:
        try:
            for result in work(name):
                row = {"input": name, **result}
                click.echo(json.dumps(row) if as_json else template.format(**row))
        except Exception as error:
            if isinstance(error, Unavailable) and not as_json:
                raise
            failed = True
            if not isinstance(error, MemebotError):
                log.exception("Unexpected fault on %s", name)
            if as_json:
                click.echo(json.dumps({"input": name, "error": str(error)}))
            else:
                click.echo(f"{name}: {error}", err=True)
    if failed:
        raise SystemExit(1)
