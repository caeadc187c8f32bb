import json

import click

from bot.cli._report import json_option


@click.command()
@click.argument("model", required=False)
@json_option
def rollback(model: str | None, as_json: bool) -> None:
    """Go back to the previous model, or to MODEL: an id from `memebot models`, or `shipped`.

    A running bot changes to it by itself.
    """
    from bot.learning.overview import facts, in_words
    from bot.learning.versions import Versions
    from bot.settings import load_settings

    version = Versions(load_settings().home).roll_back(model)
    click.echo(json.dumps(facts(version, version)) if as_json else f"Now live: {in_words(version)}")
