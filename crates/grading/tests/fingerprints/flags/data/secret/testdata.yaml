grader_flags: avg accept_if_any_accepted
range: 0 10
accept_score: 10
