"""The process in which a running bot retrains: a job in its argument, JSON lines on its output."""

import json
import os
import sys
from dataclasses import asdict

from bot.learning.retraining import Job, retrain
from inference.errors import MemebotError

NICENESS = 10


def _tell(**news: object) -> None:
    print(json.dumps(news), flush=True)


def main() -> None:
    if hasattr(os, "nice"):
        os.nice(NICENESS)
    # One core stays free for answering members.
    os.environ.setdefault("OMP_NUM_THREADS", str(max(1, (os.cpu_count() or 1) // 2)))
    try:
        outcome = retrain(Job(**json.loads(sys.argv[1])), lambda stage: _tell(stage=stage))
        _tell(outcome=asdict(outcome))
    except MemebotError as error:
        _tell(error=str(error))


if __name__ == "__main__":
    main()
