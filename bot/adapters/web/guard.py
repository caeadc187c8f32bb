"""Keeps other sites out of a server that trusts whoever sits at this computer."""

import re

from aiohttp import web
from aiohttp.typedefs import Handler

LOCAL_HOST = re.compile(r"(localhost|127\.0\.0\.1|\[::1\])(:\d+)?")  # any port, for SSH tunnels
HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' blob:; "
        "connect-src 'self'; base-uri 'none'; form-action 'none'; "
        "frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


@web.middleware
async def same_origin_only(request: web.Request, handler: Handler) -> web.StreamResponse:
    # The Host check stops a site that points its own name at this computer.
    host = request.headers.get("Host", "")
    if not LOCAL_HOST.fullmatch(host):
        raise web.HTTPForbidden(text="This chat answers only at localhost.")
    if request.method not in ("GET", "HEAD") and request.headers.get("Origin") != f"http://{host}":
        raise web.HTTPForbidden(text="This chat answers only its own page.")
    return await handler(request)


async def add_headers(_: web.Request, response: web.StreamResponse) -> None:
    response.headers.update(HEADERS)
