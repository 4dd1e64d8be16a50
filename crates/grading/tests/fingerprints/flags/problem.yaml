type: scoring
validator_flags: case_sensitive float_absolute_tolerance 0.001
