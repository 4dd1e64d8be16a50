-- The grades that the LMS may have from us, by which an export tells them from those entered there.
CREATE TABLE exported_grades (
    assignment INTEGER NOT NULL REFERENCES assignments ON DELETE CASCADE,
    user INTEGER NOT NULL REFERENCES users,
    -- A JSON array of points, the oldest first.
    grades TEXT NOT NULL,
    PRIMARY KEY (assignment, user)
) STRICT;
