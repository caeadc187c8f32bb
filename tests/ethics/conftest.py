import pytest

from inference.ethics import Gate


@pytest.fixture(scope="session")
def gate():
    return Gate()


@pytest.fixture
def reason(gate):
    """Why a member's text is refused, or None."""
    return lambda text, *rules: gate.check([text], *rules)[0].reason
