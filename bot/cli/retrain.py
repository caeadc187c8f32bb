import json
from dataclasses import asdict

import click

from bot.cli._report import json_option


@click.command()
@json_option
def retrain(as_json: bool) -> None:
    """Fine-tune the model on the votes, and make it live if it is better.

    A running bot changes to the new model by itself.
    """
    from bot.learning import retraining
    from bot.settings import load_settings

    job = retraining.Job.of(load_settings())
    outcome = retraining.retrain(job, lambda stage: click.echo(stage, err=True))
    click.echo(json.dumps(asdict(outcome)) if as_json else outcome.message)
