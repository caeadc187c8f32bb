"""The web chat's server, as other pages and programs meet it."""

import aiohttp
import pytest

from tests.chat.fakes.maker import PHOTO


@pytest.fixture
async def http(web_chat):
    async with aiohttp.ClientSession(web_chat.adapter.address) as session:
        yield session


@pytest.fixture
def own(web_chat):
    return {"Origin": web_chat.adapter.address}


async def test_the_page_may_load_nothing_from_outside(web_chat, http):
    assert web_chat.adapter.address.startswith("http://127.0.0.1:")
    for path in ("/", "/static/chat.js"):
        async with http.get(path) as response:
            policy = response.headers["Content-Security-Policy"]
            assert response.status == 200
            assert "default-src 'none'" in policy and "frame-ancestors 'none'" in policy


@pytest.mark.parametrize(
    "headers",
    [
        {},
        {"Origin": "null"},
        {"Origin": "http://other.invalid"},
        {"Origin": "http://127.0.0.1"},
        {"Origin": "http://other.invalid", "Host": "other.invalid"},
        {"Origin": "http://localhost.other.invalid", "Host": "localhost.other.invalid"},
    ],
)
async def test_other_sites_are_refused(web_chat, http, headers):
    async with http.post("/api/messages?id=1", data=PHOTO, headers=headers) as response:
        assert response.status == 403 and web_chat.maker.orders == []


async def test_the_page_is_not_served_under_another_name(http):
    async with http.get("/", headers={"Host": "other.invalid"}) as response:
        assert response.status == 403


@pytest.mark.parametrize("path", ["messages", "messages?id=1&pressed=perhaps", "reactions?emoji=x"])
async def test_a_malformed_request_names_its_fault(http, own, path):
    async with http.post(f"/api/{path}", headers=own) as response:
        assert response.status == 400 and "Bad parameter" in await response.text()


async def test_an_upload_past_the_limit_is_refused_with_or_without_a_length(http, own, monkeypatch):
    monkeypatch.setattr("bot.turn.MAX_BYTES", 2**19)

    async def stream():
        yield bytes(2**20)

    for number, body in enumerate([bytes(2**20), stream()]):
        async with http.post(f"/api/messages?id={number}", data=body, headers=own) as response:
            assert "too big" in (await response.json())[0]["text"]


async def test_a_page_that_lost_the_picture_is_asked_for_it(web_chat, http, own):
    await web_chat.meme()
    async with http.post("/api/messages?id=1&text=/why", headers=own) as response:
        assert "send it again" in (await response.json())[0]["text"]
