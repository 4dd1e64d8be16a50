problem_format_version: 2025-09
name: P
uuid: 1
type: scoring
languages: [python3, cpp]
limits: { time_limit: 2, code: 64 }
