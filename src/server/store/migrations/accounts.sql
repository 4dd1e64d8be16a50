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
