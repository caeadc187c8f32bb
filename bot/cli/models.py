import json

import click

from bot.cli._report import json_option


@click.command()
@json_option
def models(as_json: bool) -> None:
    """List the models, and show how the last retraining went."""
    from bot.learning.overview import facts, overview
    from bot.learning.versions import Versions
    from bot.settings import load_settings

    home = load_settings().home
    if not as_json:
        return click.echo(overview(home))
    versions = Versions(home)
    live = versions.live()
    for version in reversed(versions.all()):
        click.echo(json.dumps(facts(version, live)))
