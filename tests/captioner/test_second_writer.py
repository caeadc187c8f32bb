import base64
import io
import json
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from PIL import Image

from inference.orders import Caption, Order, Origin
from inference.second_writer import SecondWriter


def completion(text):
    return json.dumps({"choices": [{"message": {"role": "assistant", "content": text}}]}).encode()


class Endpoint(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append((self.path, self.headers["Authorization"], body))
        self.send_response(self.server.status)
        self.end_headers()
        with suppress(ConnectionError):
            while self.server.trickles and not self.server.closing.wait(0.02):
                self.wfile.write(b" ")
            self.wfile.write(self.server.answer)

    def log_message(self, *_):
        pass


@pytest.fixture
def server(maker, monkeypatch):
    server = ThreadingHTTPServer(("127.0.0.1", 0), Endpoint)
    server.requests, server.status, server.trickles = [], 200, False
    server.answer, server.closing = completion("i live here | you just pay"), threading.Event()
    threading.Thread(target=server.serve_forever, args=(0.01,)).start()
    writer = SecondWriter(f"http://127.0.0.1:{server.server_port}/v1/", "llava", "secret", 2)
    monkeypatch.setattr(maker, "_second_writer", writer)
    yield server
    server.closing.set()
    server.shutdown()
    server.server_close()


def test_its_caption_is_posted(server, maker, photos):
    meme = maker.make(Order(photos["cat"]))
    assert meme.caption == Caption("i live here", "you just pay")
    assert (meme.origin, meme.model_version) == (Origin.SECOND_WRITER, "llava")
    ((path, authorization, body),) = server.requests
    assert (path, authorization) == ("/v1/chat/completions", "Bearer secret")
    address = body["messages"][0]["content"][1]["image_url"]["url"]
    assert max(Image.open(io.BytesIO(base64.b64decode(address.split(",")[1]))).size) == 512


def test_rude_and_already_seen_captions_are_skipped(server, maker, photos):
    server.answer = completion("Sure!\n1. fuck off | human\n2. seen it | before\n- nap | then nap")
    meme = maker.make(Order(photos["cat"], avoid=frozenset(["seen it before"])))
    assert meme.caption == Caption("nap", "then nap")


@pytest.mark.parametrize(
    "fault",
    [
        {"status": 500},
        {"trickles": True},
        {"answer": b"<html>"},
        {"answer": b'{"choices": []}'},
        {"answer": completion(None)},
        {"answer": completion("A cat.")},
    ],
)
def test_the_lstm_answers_when_it_fails(server, maker, photos, fault):
    vars(server).update(fault)
    assert maker.make(Order(photos["cat"])).origin is Origin.RECALLED


def test_a_failed_endpoint_is_left_alone_for_a_while(server, maker, photos):
    server.status = 503
    for _ in range(3):
        maker.make(Order(photos["cat"]))
    assert len(server.requests) == 1
