"""The schema, as numbered steps. A released step never changes: add the next one."""

import time

from sqlite_utils import Database, Migrations

migrations = Migrations("memebot")


@migrations(name="001_chats_posts_and_feedback")
def chats_posts_and_feedback(db: Database) -> None:
    db.executescript("""
        CREATE TABLE chats (
            chat TEXT PRIMARY KEY,
            automatic INTEGER NOT NULL,
            level TEXT NOT NULL,
            blocked_words TEXT NOT NULL,
            allowed_words TEXT NOT NULL
        ) STRICT;

        CREATE TABLE posts (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            chat TEXT NOT NULL,
            thread TEXT,
            message TEXT,
            picture TEXT NOT NULL,
            caption TEXT,
            caption_key TEXT NOT NULL,
            origin TEXT NOT NULL,
            scene TEXT,
            model_version TEXT,
            style TEXT NOT NULL,
            topic TEXT,
            wild INTEGER NOT NULL,
            created_at INTEGER NOT NULL DEFAULT (strftime('%s')),
            removed_at INTEGER,
            UNIQUE (chat, message)
        ) STRICT;
        CREATE INDEX posts_by_chat ON posts (chat, id);
        CREATE INDEX removed_posts ON posts (chat, caption_key) WHERE removed_at IS NOT NULL;

        CREATE TABLE votes (
            post INTEGER NOT NULL REFERENCES posts ON DELETE CASCADE,
            member TEXT NOT NULL,
            funny INTEGER NOT NULL,
            created_at INTEGER NOT NULL DEFAULT (strftime('%s')),
            PRIMARY KEY (post, member)
        ) STRICT;

        CREATE TABLE reactions (
            post INTEGER NOT NULL REFERENCES posts ON DELETE CASCADE,
            member TEXT NOT NULL,
            emoji TEXT NOT NULL,
            burst INTEGER NOT NULL,
            created_at INTEGER NOT NULL DEFAULT (strftime('%s')),
            PRIMARY KEY (post, member, emoji, burst)
        ) STRICT;

        CREATE TABLE reaction_totals (
            post INTEGER NOT NULL REFERENCES posts ON DELETE CASCADE,
            emoji TEXT NOT NULL,
            count INTEGER NOT NULL,
            PRIMARY KEY (post, emoji)
        ) STRICT;

        CREATE TABLE reports (
            post INTEGER NOT NULL REFERENCES posts ON DELETE CASCADE,
            member TEXT NOT NULL,
            dismissed INTEGER NOT NULL DEFAULT 0,
            created_at INTEGER NOT NULL DEFAULT (strftime('%s')),
            PRIMARY KEY (post, member)
        ) STRICT;

        CREATE TABLE deliveries (
            request TEXT PRIMARY KEY,
            created_at INTEGER NOT NULL DEFAULT (strftime('%s'))
        ) STRICT;
        CREATE INDEX deliveries_by_age ON deliveries (created_at);
    """)
    # Buttons carry post ids. Counting from the clock keeps those of a lost database from matching.
    db.execute("INSERT INTO sqlite_sequence VALUES ('posts', ?)", [time.time_ns() // 1000])
