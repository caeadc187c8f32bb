"""SQLite's write-ahead log keeps old versions of pages, and so what has just been deleted."""

from sqlite_utils import Database


def empty_log(db: Database) -> None:
    """Without waiting for a reader. If one is in the way, later writes overwrite the log."""
    (patience,) = db.execute("PRAGMA busy_timeout").fetchone()
    db.conn.execute("PRAGMA busy_timeout = 0")
    db.conn.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchall()
    db.conn.execute(f"PRAGMA busy_timeout = {patience}")
