"""Days and weeks, in UTC. A day is its number since 1970, as in the database."""

import time
from datetime import date, timedelta

DAY, WEEK = 86400, 7 * 86400
FIRST_MONDAY_NOON = 4 * DAY + DAY // 2


def last_days(count: int) -> range:
    """Today included."""
    today = int(time.time()) // DAY
    return range(today - count + 1, today + 1)


def as_date(day: int) -> date:
    return date(1970, 1, 1) + timedelta(day)


def next_monday_noon() -> int:
    now = int(time.time())
    return now + WEEK - (now - FIRST_MONDAY_NOON) % WEEK


def last_full_week() -> range:
    """Monday to Sunday, as of the latest Monday noon."""
    monday = (next_monday_noon() - WEEK) // DAY
    return range(monday - 7, monday)
