from pathlib import Path

import click

from bot.cli._report import Row, json_option, report_each


@click.command()
@click.argument("files", nargs=-1, required=True)
@json_option
def describe(files: tuple[str, ...], as_json: bool) -> None:
    """Say in plain words what each picture shows."""
    from bot.cli._maker import configured_maker
    from bot.settings import load_settings
    from inference.files import read_picture

    maker = configured_maker(load_settings())

    def look(name: str) -> list[Row]:
        return [{"description": maker.describe(read_picture(Path(name)))}]

    report_each(files, look, "{input}: {description}", as_json)
