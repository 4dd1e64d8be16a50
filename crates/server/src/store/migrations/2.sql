-- Counts the saves, so that one made from an earlier version can be refused.
ALTER TABLE assignments ADD COLUMN version INTEGER NOT NULL DEFAULT 1;
ALTER TABLE assignments ADD COLUMN saved_by INTEGER REFERENCES users;
-- Their work was judged with repairs, and a rejudge must move no grade.
UPDATE assignments SET file = 'repairs = "accept"' || char(10) || file;

-- Whether no assignment may take it, not even one that is added later.
ALTER TABLE submissions ADD COLUMN practice INTEGER NOT NULL DEFAULT 0;
-- How its next judging reads it: with or without repairs, and in which encoding if not UTF-8.
ALTER TABLE submissions ADD COLUMN repairs INTEGER NOT NULL DEFAULT 1;
ALTER TABLE submissions ADD COLUMN encoding TEXT;

-- What a submission counts for. One from version 1 may have several rows, and a later one has at most one.
CREATE TABLE assignment_submissions (
    submission INTEGER NOT NULL REFERENCES submissions,
    assignment INTEGER NOT NULL REFERENCES assignments ON DELETE CASCADE,
    -- Which of the assignment's problems.
    problem TEXT NOT NULL,
    PRIMARY KEY (submission, assignment)
) STRICT, WITHOUT ROWID;
CREATE INDEX submissions_by_assignment ON assignment_submissions (assignment, problem);
INSERT INTO assignment_submissions
SELECT DISTINCT submissions.id, assignments.id, problem
FROM assignments, json_each(assignments.problems) AS listed
JOIN submissions ON problem = listed.value
WHERE opens IS NULL OR opens <= submitted;
UPDATE submissions SET practice = 1 WHERE id NOT IN (SELECT submission FROM assignment_submissions);

CREATE TABLE files (
    submission INTEGER NOT NULL REFERENCES submissions,
    path TEXT NOT NULL,
    bytes BLOB NOT NULL,
    UNIQUE (submission, path)
) STRICT;
INSERT INTO files SELECT submission, file_name, bytes FROM sources;
DROP TABLE sources;

-- A teacher's decisions about one student. Rows are only added, and the newest on a subject holds.
CREATE TABLE decisions (
    id INTEGER PRIMARY KEY,
    assignment INTEGER NOT NULL REFERENCES assignments ON DELETE CASCADE,
    user INTEGER NOT NULL REFERENCES users,
    -- The key of the assignment's file, such as `submitted`.
    kind TEXT NOT NULL,
    -- For a decision about one submission.
    submission INTEGER REFERENCES submissions,
    -- JSON. Null withdraws the decision.
    value TEXT,
    -- Null where a migration made the row.
    author INTEGER REFERENCES users,
    decided INTEGER NOT NULL
) STRICT;
CREATE INDEX decisions_by_assignment ON decisions (assignment, kind);

-- An id is never used again, since an open page may still hold it.
CREATE TABLE drafts (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    user INTEGER NOT NULL REFERENCES users,
    problem TEXT NOT NULL,
    language TEXT NOT NULL,
    begun INTEGER NOT NULL,
    typed INTEGER NOT NULL,
    source TEXT NOT NULL
) STRICT;
CREATE INDEX drafts_by_user ON drafts (user, problem, typed);

-- Each copy is the name of a folder in `problem-copies`: the version that is served, and the last
-- one whose reference passed. `failures` is a JSON object with the cause for each copy that failed.
ALTER TABLE problems ADD COLUMN served_copy TEXT;
ALTER TABLE problems ADD COLUMN verified_copy TEXT;
ALTER TABLE problems ADD COLUMN failures TEXT NOT NULL DEFAULT '{}';

-- It has its one row once a server has read its problems. Every database that was served has a user.
CREATE TABLE first_start (id INTEGER PRIMARY KEY CHECK (id = 1)) STRICT;
INSERT INTO first_start SELECT 1 WHERE EXISTS (SELECT 1 FROM users);

-- The other ids by which rosters have named a user, such as the SIS id in Canvas's export.
CREATE TABLE user_aliases (
    user INTEGER NOT NULL REFERENCES users,
    alias TEXT NOT NULL,
    PRIMARY KEY (user, alias)
) STRICT, WITHOUT ROWID;

-- A hash of each form that has issued passwords or a token, so that sending it again replaces none.
CREATE TABLE used_forms (
    hash BLOB PRIMARY KEY,
    session INTEGER NOT NULL REFERENCES sessions ON DELETE CASCADE
) STRICT, WITHOUT ROWID;
CREATE INDEX used_forms_by_session ON used_forms (session);

UPDATE users SET token_hash = NULL WHERE disabled;

-- The grades that the LMS may have from us, by which an export tells them from those entered there.
CREATE TABLE exported_grades (
    assignment INTEGER NOT NULL REFERENCES assignments ON DELETE CASCADE,
    user INTEGER NOT NULL REFERENCES users,
    -- A JSON array of points, the oldest first.
    grades TEXT NOT NULL,
    PRIMARY KEY (assignment, user)
) STRICT;
