"""The meme maker that the operator's settings ask for."""

from typing import TYPE_CHECKING

from inference.errors import BadInput

if TYPE_CHECKING:
    from bot.settings import Settings
    from inference.maker import MemeMaker


def configured_maker(settings: "Settings") -> "MemeMaker":
    from inference.hub import current_weights
    from inference.maker import MemeMaker
    from inference.second_writer import SecondWriter

    writer = None
    if settings.writer_url:
        if not settings.writer_model:
            raise BadInput("Bad setting. MEMEBOT_WRITER_MODEL: required with MEMEBOT_WRITER_URL")
        key = settings.writer_key.get_secret_value() if settings.writer_key else None
        url = str(settings.writer_url)
        writer = SecondWriter(url, settings.writer_model, key, settings.writer_timeout)
    return MemeMaker(current_weights(settings.home), settings.light, writer)
