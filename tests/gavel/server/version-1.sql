-- A dump of a small course, as version 1 of the database holds it.
PRAGMA user_version = 1;
PRAGMA foreign_keys = OFF;
BEGIN TRANSACTION;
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
INSERT INTO "assignments" VALUES(1,'week','week','format = 1
problems = [''sum'']
','["sum"]',NULL,0);
CREATE TABLE problems (
    name TEXT PRIMARY KEY,
    hidden INTEGER NOT NULL,
    -- Of all in it that decides a score, and the newest judging when that last changed.
    fingerprint TEXT NOT NULL,
    changed_after INTEGER NOT NULL DEFAULT 0
) STRICT;
INSERT INTO "problems" VALUES('sum',0,'0000000000000000000000000000000000000000000000000000000000000000',0);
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
INSERT INTO "judgings" VALUES(1,1,NULL,NULL,1798222235723,1,1798222235905,'local','Python 3.11.7','WA',1.0,4.0);
INSERT INTO "judgings" VALUES(2,1,1,1,1798222235728,1,1798222235959,'local','Python 3.11.7','WA',1.0,4.0);
CREATE TABLE records (
    judging INTEGER PRIMARY KEY REFERENCES judgings,
    -- A submission as `gavel judge --json` prints it.
    json TEXT NOT NULL
) STRICT;
INSERT INTO "records" VALUES(1,'{"id":"solution.py","name":"solution.py","language":"python","style":"program","verdict":"WA","expected_verdict":"AC","as_expected":false,"score":1.0,"max_score":4.0,"time_limit_ms":1000.0,"message":null,"notes":[],"groups":[{"name":"samples","score":1.0,"max_score":2.0,"case_count":2},{"name":"secret","score":0.0,"max_score":2.0,"case_count":2}],"cases":[{"id":"samples/small","hidden":false,"verdict":"WA","cached":true,"warm":true,"cpu_ms":7.095,"wall_ms":6.557,"memory_kib":11592,"reference_cpu_ms":null,"message":null,"hint":"Add them.","input":"1 2","input_size":3,"expected":"3","actual":"-1\n","diff":"-3\n+-1\n","stdout":"-1\n","stderr":"","explanation":null,"truncated":false},{"id":"samples/zero","hidden":false,"verdict":"AC","cached":true,"warm":true,"cpu_ms":7.442,"wall_ms":14.134,"memory_kib":11592,"reference_cpu_ms":null},{"id":"secret/large","hidden":true,"verdict":"WA","cached":false,"warm":true,"cpu_ms":6.701,"wall_ms":13.837,"memory_kib":11660,"reference_cpu_ms":null,"message":null,"hint":null,"input":"7654321 1","input_size":9,"expected":"7654322","actual":"7654320\n","diff":"-7654322\n+7654320\n","stdout":"7654320\n","stderr":"","explanation":null,"truncated":false},{"id":"secret/negative","hidden":true,"verdict":"WA","cached":false,"warm":true,"cpu_ms":6.764,"wall_ms":18.162,"memory_kib":11660,"reference_cpu_ms":null,"message":null,"hint":null,"input":"-1 7654321","input_size":10,"expected":"7654320","actual":"-7654322\n","diff":"-7654320\n+-7654322\n","stdout":"-7654322\n","stderr":"","explanation":null,"truncated":false}]}');
INSERT INTO "records" VALUES(2,'{"id":"solution.py","name":"solution.py","language":"python","style":"program","verdict":"WA","expected_verdict":"AC","as_expected":false,"score":1.0,"max_score":4.0,"time_limit_ms":1000.0,"message":null,"notes":[],"groups":[{"name":"samples","score":1.0,"max_score":2.0,"case_count":2},{"name":"secret","score":0.0,"max_score":2.0,"case_count":2}],"cases":[{"id":"samples/small","hidden":false,"verdict":"WA","cached":false,"warm":true,"cpu_ms":6.823,"wall_ms":12.152,"memory_kib":11692,"reference_cpu_ms":null,"message":null,"hint":"Add them.","input":"1 2","input_size":3,"expected":"3","actual":"-1\n","diff":"-3\n+-1\n","stdout":"-1\n","stderr":"","explanation":null,"truncated":false},{"id":"samples/zero","hidden":false,"verdict":"AC","cached":false,"warm":true,"cpu_ms":6.405,"wall_ms":7.58,"memory_kib":11692,"reference_cpu_ms":null},{"id":"secret/large","hidden":true,"verdict":"WA","cached":false,"warm":true,"cpu_ms":6.354,"wall_ms":8.455,"memory_kib":11692,"reference_cpu_ms":null,"message":null,"hint":null,"input":"7654321 1","input_size":9,"expected":"7654322","actual":"7654320\n","diff":"-7654322\n+7654320\n","stdout":"7654320\n","stderr":"","explanation":null,"truncated":false},{"id":"secret/negative","hidden":true,"verdict":"WA","cached":false,"warm":true,"cpu_ms":6.408,"wall_ms":9.205,"memory_kib":11692,"reference_cpu_ms":null,"message":null,"hint":null,"input":"-1 7654321","input_size":10,"expected":"7654320","actual":"-7654322\n","diff":"-7654320\n+-7654322\n","stdout":"-7654322\n","stderr":"","explanation":null,"truncated":false}]}');
CREATE TABLE rejudges (
    id INTEGER PRIMARY KEY,
    user INTEGER NOT NULL REFERENCES users,
    started INTEGER NOT NULL,
    what TEXT NOT NULL
) STRICT;
INSERT INTO "rejudges" VALUES(1,1,1798222235728,'submission 1');
CREATE TABLE sessions (
    id INTEGER PRIMARY KEY,
    secret_hash BLOB NOT NULL UNIQUE,
    user INTEGER NOT NULL REFERENCES users,
    expires INTEGER NOT NULL
) STRICT;
CREATE TABLE sources (
    submission INTEGER PRIMARY KEY REFERENCES submissions,
    file_name TEXT NOT NULL,
    bytes BLOB NOT NULL
) STRICT;
INSERT INTO "sources" VALUES(1,'solution.py',X'612C2062203D206D617028696E742C20696E70757428292E73706C69742829290A7072696E742861202D2062290A');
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
INSERT INTO "submissions" VALUES(1,2,'sum','python',1798222235723,2,2,'WA',1.0,4.0);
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
INSERT INTO "users" VALUES(1,'admin','',NULL,'teacher',0,NULL,'$argon2id$v=19$m=19456,t=2,p=1$Q2E4tnYTP8V7/laeaPvKwA$lgF/c/MuqN12JIYulmPISqscpGWeEWt3FjPYYnhppng',X'1FA46935139C05B93AABF84F5F0FD1D31C119ECFF50DFEE16F7037D80F1B791C');
INSERT INTO "users" VALUES(2,'ada','Ada',NULL,'student',0,'python','$argon2id$v=19$m=19456,t=2,p=1$92MFAmjEC8gqEVpyrJdTcw$9cFsSGfOkpoGAozqA0wJoroLv7WNc+wiydXzSVofEG0',X'7A242BB427D4F33ED1FD55D717B9853ED563BEE64C2CB6F516A81433B0D27F12');
CREATE INDEX sessions_by_user ON sessions (user);
CREATE INDEX submissions_by_user ON submissions (user);
CREATE INDEX submissions_by_problem ON submissions (problem);
CREATE INDEX submissions_by_verdict ON submissions (verdict);
CREATE INDEX submissions_by_problem_and_verdict ON submissions (problem, verdict);
CREATE INDEX judgings_by_submission ON judgings (submission);
CREATE INDEX judgings_by_rejudge ON judgings (rejudge) WHERE rejudge IS NOT NULL;
CREATE INDEX judgings_unfinished ON judgings (id) WHERE finished IS NULL;
COMMIT;
