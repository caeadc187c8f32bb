"""The ethics filter. Everything that the bot posts or learns from goes through a `Gate`."""

from inference.ethics.gate import Gate
from inference.ethics.verdict import Reason, Verdict

__all__ = ["Gate", "Reason", "Verdict"]
