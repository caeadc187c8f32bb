import io
import ipaddress
import os
import socket

import pytest
from hypothesis import settings
from PIL import Image

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

MODEL_HOSTS = ("huggingface.co", "hf.co")


def is_allowed(host):
    host = host.decode() if isinstance(host, bytes) else host
    if host in (None, "", "localhost") or any(f".{host}".endswith(f".{h}") for h in MODEL_HOSTS):
        return True
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return False


@pytest.fixture(autouse=True, scope="session")
def no_outside_hosts():
    """A test can look up loopback and the model hub, and so can never find a real platform."""
    look_up = socket.getaddrinfo

    def guarded(host, *args, **kwargs):
        if not is_allowed(host):
            raise OSError(f"tests may not reach {host}")
        return look_up(host, *args, **kwargs)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(socket, "getaddrinfo", guarded)
        yield


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """A private data folder, and none of the developer's own settings or `.env`."""
    for name in [name for name in os.environ if name.startswith("MEMEBOT_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("MEMEBOT_HOME", str(tmp_path / "home"))
    monkeypatch.chdir(tmp_path)
    return tmp_path / "home"


@pytest.fixture(scope="session")
def maker():
    from inference.maker import MemeMaker

    return MemeMaker()


@pytest.fixture(scope="session")
def photos():
    """Real photos as JPEG bytes."""
    from skimage import data

    def jpeg(pixels):
        file = io.BytesIO()
        Image.fromarray(pixels).save(file, "JPEG", quality=90)
        return file.getvalue()

    loaders = {"cat": data.chelsea, "coffee": data.coffee, "person": data.astronaut}
    return {name: jpeg(load()) for name, load in loaders.items()}
