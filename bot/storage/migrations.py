"""The schema, as numbered steps. A released step never changes: add the next one."""

import time

from sqlite_utils import Database, Migrations

migrations = Migrations("memebot")


@migrations(name="001_chats_and_posts")
def chats_and_posts(db: Database) -> None:
    db.executescript("""
        CREATE TABLE chats (
            chat TEXT PRIMARY KEY,
            automatic INTEGER NOT NULL,
            level TEXT NOT NULL,
            blocked_words TEXT NOT NULL,
            allowed_words TEXT NOT NULL,
            emoji TEXT NOT NULL,
            need_consent INTEGER NOT NULL,
            weekly_at INTEGER
        ) STRICT;
        CREATE INDEX weekly_chats ON chats (weekly_at) WHERE weekly_at IS NOT NULL;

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
            asker TEXT,
            author TEXT,
            shown INTEGER NOT NULL,
            laughs INTEGER NOT NULL DEFAULT 0,
            groans INTEGER NOT NULL DEFAULT 0,
            credit INTEGER NOT NULL DEFAULT 0,
            created_at INTEGER NOT NULL DEFAULT (strftime('%s')),
            removed_at INTEGER,
            day INTEGER AS (created_at / 86400),
            score INTEGER AS (iif(shown AND removed_at IS NULL, laughs - groans, 0)),
            UNIQUE (chat, message)
        ) STRICT;
        CREATE INDEX posts_by_chat ON posts (chat, id);
        CREATE INDEX posts_by_asker ON posts (asker) WHERE asker IS NOT NULL;
        CREATE INDEX posts_by_author ON posts (author) WHERE author IS NOT NULL;
        CREATE INDEX posts_with_pictures ON posts (created_at) WHERE picture != '';
        CREATE INDEX removed_posts ON posts (chat, caption_key) WHERE removed_at IS NOT NULL;
        CREATE INDEX best_posts ON posts (chat, score) WHERE score > 0;
        CREATE INDEX best_posts_by_day ON posts (chat, day, score) WHERE score > 0;

        CREATE TABLE deliveries (
            request TEXT PRIMARY KEY,
            created_at INTEGER NOT NULL DEFAULT (strftime('%s'))
        ) STRICT;
        CREATE INDEX deliveries_by_age ON deliveries (created_at);
    """)
    # Buttons carry post ids. Counting from the clock keeps those of a lost database from matching.
    db.execute("INSERT INTO sqlite_sequence VALUES ('posts', ?)", [time.time_ns() // 1000])


@migrations(name="002_feedback")
def feedback(db: Database) -> None:
    for table, columns, key in [
        ("votes", "funny INTEGER NOT NULL,", ""),
        ("picks", "", ""),
        ("reactions", "emoji TEXT NOT NULL, burst INTEGER NOT NULL,", ", emoji, burst"),
        ("opinions", "funny INTEGER NOT NULL,", ""),
        ("reports", "dismissed INTEGER NOT NULL DEFAULT 0,", ""),
    ]:
        db.executescript(f"""
            CREATE TABLE {table} (
                post INTEGER NOT NULL REFERENCES posts ON DELETE CASCADE,
                member TEXT NOT NULL,
                {columns}
                PRIMARY KEY (post, member{key})
            ) STRICT, WITHOUT ROWID;
            CREATE INDEX {table}_by_member ON {table} (member);
        """)
    db.executescript("""
        CREATE TABLE reaction_totals (
            post INTEGER NOT NULL REFERENCES posts ON DELETE CASCADE,
            emoji TEXT NOT NULL,
            count INTEGER NOT NULL,
            PRIMARY KEY (post, emoji)
        ) STRICT;
    """)


@migrations(name="003_members")
def members(db: Database) -> None:
    db.executescript("""
        CREATE TABLE names (
            chat TEXT NOT NULL, member TEXT NOT NULL, name TEXT NOT NULL, PRIMARY KEY (chat, member)
        ) STRICT;
        CREATE TABLE consents (
            chat TEXT NOT NULL, member TEXT NOT NULL, PRIMARY KEY (chat, member)
        ) STRICT;
        CREATE TABLE left_out (member TEXT PRIMARY KEY) STRICT;
        CREATE TABLE private_chats (chat TEXT PRIMARY KEY, member TEXT NOT NULL) STRICT;
        CREATE TABLE servers (
            account TEXT NOT NULL, server TEXT NOT NULL, PRIMARY KEY (account, server)
        ) STRICT;
    """)


@migrations(name="004_games")
def games(db: Database) -> None:
    db.executescript("""
        CREATE TABLE games (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            kind TEXT NOT NULL,
            chat TEXT NOT NULL,
            platform TEXT NOT NULL,
            address TEXT NOT NULL,
            private INTEGER NOT NULL,
            thread TEXT,
            starter TEXT,
            picture TEXT NOT NULL,
            stage TEXT NOT NULL,
            seconds INTEGER NOT NULL,
            deadline INTEGER NOT NULL,
            retry_at INTEGER NOT NULL DEFAULT 0,
            card TEXT,
            ballot TEXT,
            poll TEXT
        ) STRICT;

        CREATE TABLE entries (
            post INTEGER PRIMARY KEY REFERENCES posts ON DELETE CASCADE,
            game INTEGER NOT NULL REFERENCES games ON DELETE CASCADE,
            position INTEGER NOT NULL,
            words TEXT NOT NULL,
            name TEXT,
            answer TEXT,
            final_votes INTEGER
        ) STRICT;
        CREATE INDEX entries_by_game ON entries (game, position);

        CREATE TABLE seats (
            member TEXT PRIMARY KEY,
            game INTEGER NOT NULL REFERENCES games ON DELETE CASCADE
        ) STRICT;
    """)
    db.execute("INSERT INTO sqlite_sequence VALUES ('games', ?)", [time.time_ns() // 1000])


@migrations(name="005_running_totals")
def running_totals(db: Database) -> None:
    """Triggers keep these equal to sums over `posts`, so that no report has to read the votes."""
    db.executescript("""
        CREATE TABLE days (
            chat TEXT NOT NULL, day INTEGER NOT NULL, model_version TEXT NOT NULL,
            memes INTEGER NOT NULL, laughs INTEGER NOT NULL, groans INTEGER NOT NULL,
            PRIMARY KEY (chat, day, model_version)
        ) STRICT, WITHOUT ROWID;

        CREATE TABLE standings (
            chat TEXT NOT NULL, day INTEGER NOT NULL, member TEXT NOT NULL,
            memes INTEGER NOT NULL, laughs INTEGER NOT NULL,
            PRIMARY KEY (chat, day, member)
        ) STRICT, WITHOUT ROWID;

        CREATE TABLE captions (
            caption TEXT PRIMARY KEY,
            memes INTEGER NOT NULL, laughs INTEGER NOT NULL, groans INTEGER NOT NULL
        ) STRICT, WITHOUT ROWID;
        CREATE INDEX captions_by_score ON captions (laughs - groans);
    """)
    add, subtract = _count_post("new", "+"), _count_post("old", "-")
    counted = "chat, author, shown, laughs, groans, credit, created_at, removed_at"
    db.execute(f"CREATE TRIGGER post_added AFTER INSERT ON posts BEGIN {add} END")
    db.execute(f"CREATE TRIGGER post_deleted AFTER DELETE ON posts BEGIN {subtract} END")
    db.execute(
        f"CREATE TRIGGER post_changed AFTER UPDATE OF {counted} ON posts BEGIN {subtract} {add} END"
    )


def _count_post(post: str, sign: str) -> str:
    """In `standings`, day 0 stands for all time. In `days`, members' captions have version ''."""
    chat, day, author, caption = (f"{post}.{name}" for name in ("chat", "day", "author", "caption"))
    version = f"coalesce({post}.model_version, '')"
    up = f"{post}.shown AND {post}.removed_at IS NULL"
    votes = f"{sign}1, {sign}{post}.laughs, {sign}{post}.groans"
    merge = """ON CONFLICT DO UPDATE SET
        memes = memes + excluded.memes, laughs = laughs + excluded.laughs"""
    return f"""
        INSERT INTO days SELECT {chat}, {day}, {version}, {votes} WHERE {up}
            {merge}, groans = groans + excluded.groans;
        DELETE FROM days WHERE chat = {chat} AND day = {day} AND memes = 0;

        INSERT INTO standings SELECT {chat}, period, {author}, {sign}1, {sign}{post}.credit
            FROM (SELECT 0 AS period UNION SELECT {day}) WHERE {up} AND {author} IS NOT NULL
            {merge};
        DELETE FROM standings
            WHERE chat = {chat} AND day IN (0, {day}) AND member = {author} AND memes = 0;

        INSERT INTO captions SELECT {caption}, {votes} WHERE {up} AND {caption} IS NOT NULL
            {merge}, groans = groans + excluded.groans;
        DELETE FROM captions WHERE caption = {caption} AND memes = 0;
    """
