-- Times are milliseconds since 1970, in UTC.

CREATE TABLE users (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL UNIQUE COLLATE NOCASE,
    full_name TEXT NOT NULL,
    email TEXT,
    role TEXT NOT NULL,
    disabled INTEGER NOT NULL DEFAULT 0,
    language TEXT,
    password_hash TEXT NOT NULL,
    token_hash BLOB UNIQUE
) STRICT;

CREATE TABLE sessions (
    id INTEGER PRIMARY KEY,
    secret_hash BLOB NOT NULL UNIQUE,
    user INTEGER NOT NULL REFERENCES users,
    expires INTEGER NOT NULL
) STRICT;
CREATE INDEX sessions_by_user ON sessions (user);

CREATE TABLE problems (
    name TEXT PRIMARY KEY,
    hidden INTEGER NOT NULL,
    -- Of all in it that decides a score, and the newest judging when that last changed.
    fingerprint TEXT NOT NULL,
    changed_after INTEGER NOT NULL DEFAULT 0
) STRICT;

CREATE TABLE assignments (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL UNIQUE,
    title TEXT NOT NULL,
    file TEXT NOT NULL,
    -- A JSON array: the full name of each problem in the file, as it was when that was saved.
    problems TEXT NOT NULL,
    opens INTEGER,
    scoreboard INTEGER NOT NULL
) STRICT;

CREATE TABLE submissions (
    id INTEGER PRIMARY KEY,
    user INTEGER NOT NULL REFERENCES users,
    problem TEXT NOT NULL,
    language TEXT NOT NULL,
    submitted INTEGER NOT NULL,
    -- Its newest judging, and the newest that has finished, whose outcome is repeated here.
    latest INTEGER,
    standing INTEGER,
    verdict TEXT,
    score REAL,
    max_score REAL
) STRICT;
CREATE INDEX submissions_by_user ON submissions (user);
CREATE INDEX submissions_by_problem ON submissions (problem);
CREATE INDEX submissions_by_verdict ON submissions (verdict);
CREATE INDEX submissions_by_problem_and_verdict ON submissions (problem, verdict);

-- Sources and records have tables of their own, so that lists read few pages.
CREATE TABLE sources (
    submission INTEGER PRIMARY KEY REFERENCES submissions,
    file_name TEXT NOT NULL,
    bytes BLOB NOT NULL
) STRICT;

CREATE TABLE rejudges (
    id INTEGER PRIMARY KEY,
    user INTEGER NOT NULL REFERENCES users,
    started INTEGER NOT NULL,
    what TEXT NOT NULL
) STRICT;

CREATE TABLE judgings (
    id INTEGER PRIMARY KEY,
    submission INTEGER NOT NULL REFERENCES submissions,
    rejudge INTEGER REFERENCES rejudges,
    previous INTEGER REFERENCES judgings,
    queued INTEGER NOT NULL,
    tries INTEGER NOT NULL DEFAULT 0,
    finished INTEGER,
    worker TEXT,
    toolchain TEXT,
    verdict TEXT,
    score REAL,
    max_score REAL
) STRICT;
CREATE INDEX judgings_by_submission ON judgings (submission);
CREATE INDEX judgings_by_rejudge ON judgings (rejudge) WHERE rejudge IS NOT NULL;
CREATE INDEX judgings_unfinished ON judgings (id) WHERE finished IS NULL;

CREATE TABLE records (
    judging INTEGER PRIMARY KEY REFERENCES judgings,
    -- A submission as `gavel judge --json` prints it.
    json TEXT NOT NULL
) STRICT;
