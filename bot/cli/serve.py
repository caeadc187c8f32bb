import click


@click.command()
def serve() -> None:
    """Run the local web chat, and every platform whose token is set."""
    import asyncio
    import logging
    import os

    from bot.cli._maker import configured_maker
    from bot.logs import configure_logging
    from bot.serving import serve_until_signalled
    from bot.settings import load_settings, refuse_misspelt_settings
    from bot.worker import Worker
    from inference.errors import MemebotError

    refuse_misspelt_settings()
    settings = load_settings()
    configure_logging(settings)
    worker = Worker(configured_maker(settings), settings.queue_size)
    status = 1
    try:
        asyncio.run(serve_until_signalled(settings, worker))
        status = 0
    except MemebotError as error:
        click.echo(f"Error: {error}", err=True)
    except Exception:
        logging.exception("The bot stopped")  # through the log, which hides tokens
    if worker.warming_up:
        os._exit(status)  # a normal exit would wait for the models to download
    raise SystemExit(status)
