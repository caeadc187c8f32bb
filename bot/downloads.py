"""Fetching a platform's own attachments into memory, within a byte cap."""

import aiohttp

from inference.errors import BadInput


class Gone(BadInput):
    def __init__(self) -> None:
        super().__init__("I can't get that picture any more. Please send it again.")


class TooBig(BadInput):
    def __init__(self, max_bytes: int) -> None:
        super().__init__(f"That file is too big. I can take up to {max_bytes / 2**20:.0f} MB here.")


class Interrupted(BadInput):
    def __init__(self) -> None:
        super().__init__("That picture didn't finish downloading. Please try again.")


async def read_capped(stream: aiohttp.StreamReader, max_bytes: int) -> bytes:
    data = bytearray()
    async for chunk in stream.iter_any():
        data += chunk
        if len(data) > max_bytes:
            raise TooBig(max_bytes)
    return bytes(data)


async def fetch(session: aiohttp.ClientSession, url: str, max_bytes: int) -> bytes:
    """The URL must come from the platform, never from a member's text."""
    try:
        async with session.get(url, allow_redirects=False) as response:
            if response.status >= 500:
                raise Interrupted
            if response.status != 200:
                raise Gone
            if (response.content_length or 0) > max_bytes:
                raise TooBig(max_bytes)
            return await read_capped(response.content, max_bytes)
    except aiohttp.ClientError:
        raise Interrupted from None  # the cause quotes the URL, which may hold a token
