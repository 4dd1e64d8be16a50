"""Measures `gavel serve` at a deadline and with a full database. See docs/reference/server.md."""

from __future__ import annotations

import argparse
import itertools
import math
import sqlite3
import statistics
import tempfile
import time
import uuid
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

from course import Server, Visitor, serving
from tools import ROOT, release_build

PROBLEM = "174-dungeon-game"
LANGUAGES = {".py": ("python", "#"), ".cpp": ("cpp", "//"), ".java": ("java", "//")}
VERDICTS = {"accepted": "AC", "wrong_answer": "WA"}
SOLUTIONS = sorted(
    file
    for folder in VERDICTS
    for file in (ROOT / "submissions" / PROBLEM / folder).iterdir()
    if file.suffix in LANGUAGES
)
ASSIGNMENT = f"""problems = ["{PROBLEM}"]
timezone = "Europe/Berlin"
due = 2999-01-15T23:59:00
attempt = "best"
late.percent_per_day = 10
"""
MARKED = ASSIGNMENT + 'manual = [{ name = "Style", points = 20 }]'
ASSIGNMENTS = 12
ENDLESS = ("while True:\n    pass\n", "import time\ntime.sleep(999)\n")
SUBMITTING_SECONDS = 60
BROWSING_STUDENTS = 50
STUDENTS_PAGES = {
    "Course": "/",
    "Problem": f"/problems/{PROBLEM}",
    "Own submissions": "/submissions",
    "Assignment": "/assignments/week",
    "Scoreboard": "/assignments/week/scoreboard",
}
TEACHERS_PAGES = {
    "All submissions": "/submissions",
    "Filtered submissions": f"/submissions?problem={PROBLEM}&verdict=WA",
    "Gradebook": "/assignments/week",
    "Queue": "/teach/queue",
}
MARKERS_PAGES = {
    "The term": "/grades",
    "Marking": "/teach/assignments/week/mark/{student}",
    "One student": "/teach/assignments/week/students/{student}",
    "Rubric": "/teach/assignments/week/rubric",
    "History": "/teach/assignments/week/history",
    "Assignment form": "/teach/assignments/week/edit",
    "People": "/teach/people",
    "Regrades": "/teach/regrades",
    "Found by name": "/submissions?user=Student+12",
}


def table(title: str, times: dict[str, list[float]]) -> None:
    print(f"\n| {title} | Requests | Median, ms | 95th percentile | Slowest |")
    print("|---|---|---|---|---|")
    every = [seconds for own in times.values() for seconds in own]
    for kind, own in {**times, "All": every}.items():
        high = sorted(own)[math.ceil(0.95 * len(own)) - 1]
        cells = " | ".join(f"{1000 * it:.1f}" for it in (statistics.median(own), high, max(own)))
        print(f"| {kind} | {len(own)} | {cells} |", flush=True)


def set_up(server: Server, size: int, signed_in: int) -> tuple[str, Visitor, list[Visitor]]:
    """A class with an assignment. Gives the teacher's token, the teacher and some students."""
    admin = {"name": "admin", "password": server.teachers_password or ""}
    token = server.api("", "POST", "/token", admin)["token"]
    rows = "".join(f"s{number},Student {number}\n" for number in range(size))
    added = server.api(token, "POST", "/roster", f"id,name\n{rows}")["added"][:signed_in]
    server.api(token, "PUT", "/assignments/week", {"file": ASSIGNMENT, "scoreboard": True})
    with ThreadPoolExecutor(4) as pool:
        students = pool.map(lambda it: Visitor(server, it["user"]["name"], it["password"]), added)
        return token, Visitor(server, **admin), list(students)


def hand_in(student: Visitor, solution: Path) -> tuple[str, float, float, float]:
    """Gives its id, and when it was acknowledged, had its samples shown and had its result."""
    language, comment = LANGUAGES[solution.suffix]
    # No two sources are equal, so nothing comes from the cache.
    source = f"{solution.read_text()}\n{comment} {uuid.uuid4()}\n"
    for kind in ("Course", "Problem"):
        student.get(kind, STUDENTS_PAGES[kind])
    fields = {"action": "submit", "live": "1", "language": language, "source": source}
    result = student.post("Submit", STUDENTS_PAGES["Problem"], **fields)
    acknowledged = time.monotonic()
    sampled = student.follow(result)
    seen = time.monotonic()
    for kind, path in STUDENTS_PAGES.items():
        student.get(kind, path)
    return result.split("/")[2], acknowledged, sampled, seen


def at_a_deadline(gavel: Path, scratch: Path, options: argparse.Namespace) -> None:
    with serving(gavel, scratch) as server:
        rush(server, *set_up(server, options.students, options.students))


def rush(server: Server, token: str, teacher: Visitor, students: list[Visitor]) -> None:
    # The first use of a language builds its support files, once in a server's life.
    for solution in {solution.suffix: solution for solution in SOLUTIONS}.values():
        for _ in range(2):
            hand_in(teacher, solution)
    server.times.clear()
    start = time.monotonic()

    def take_part(number: int) -> tuple[str, float, float, float]:
        moment = start + SUBMITTING_SECONDS * number / len(students)
        time.sleep(max(0, moment - time.monotonic()))
        return hand_in(students[number], SOLUTIONS[number % len(SOLUTIONS)])

    with ThreadPoolExecutor(len(students)) as pool:
        parts = [pool.submit(take_part, number) for number in range(len(students))]
        while not all(part.done() for part in parts):
            for kind, path in TEACHERS_PAGES.items():
                teacher.get(kind, path)
                time.sleep(0.5)
    ids, acknowledged, sampled, seen = zip(*(part.result() for part in parts))

    for number, submission in enumerate(ids):
        (judging,) = server.api(token, "GET", f"/submissions/{submission}/judgings")["items"]
        result, solution = judging["result"], SOLUTIONS[number % len(SOLUTIONS)]
        assert result["verdict"] == VERDICTS[solution.parent.name], (solution, result["verdict"])
        # Only a judging that was preempted has cached results, which are its own earlier ones.
        assert not [case for case in result["cases"] if case["verdict"] != "SKIP"][-1]["cached"]
    print(f"{len(ids)} acknowledged within {max(acknowledged) - start:.1f} s.")
    print(f"Each had its one right result within {max(seen) - start:.0f} s of the start.")
    for what, ends in (("the samples", sampled), ("the verdict", seen)):
        waits = [end - begin for begin, end in zip(acknowledged, ends)]
        middle = f"median {statistics.median(waits):.1f} s, mean {statistics.mean(waits):.1f} s"
        print(f"The wait for {what}: {middle}, longest {max(waits):.0f} s.")

    print(f"The server's own memory: at most {server.peak_mib()} MiB.")
    table("At the deadline", server.times)


def behind_endless_ones(gavel: Path, scratch: Path, options: argparse.Namespace) -> None:
    def submit(token: str, source: str) -> int:
        body = {"problem": PROBLEM, "language": "python", "source": f"{source}# {uuid.uuid4()}"}
        return int(server.api(token, "POST", "/submissions", body)["id"])

    def wait(token: str) -> float:
        started, number = time.monotonic(), submit(token, right)
        while (found := server.api(token, "GET", f"/submissions/{number}"))["status"] != "done":
            time.sleep(0.02)
        assert found["result"]["verdict"] == "AC"
        return time.monotonic() - started

    right = (ROOT / "submissions" / PROBLEM / "accepted/separate_cases.py").read_text()
    with serving(gavel, scratch, "--workers=2") as server:
        admin = {"name": "admin", "password": server.teachers_password}
        teacher = server.api("", "POST", "/token", admin)["token"]
        added = server.api(teacher, "POST", "/roster", "id,name\na,A\nb,B\nc,C\nd,D\n")["added"]
        accounts = ({"name": it["user"]["name"], "password": it["password"]} for it in added)
        *endless, first, second = (server.api("", "POST", "/token", it)["token"] for it in accounts)
        idle = statistics.median([wait(first) for _ in range(4)][1:])
        for token, source in zip(endless, ENDLESS):
            submit(token, source)
        behind = wait(second)
    print(f"Idle {idle:.2f} s; behind the two {behind:.2f} s, which is {behind / idle:.1f} times.")


def multiply(database: Path, total: int) -> None:
    """Copies the submissions, with their sources and results, and shares them among the class."""
    copies = {
        "submissions": ["id", "latest", "standing"],
        "files": ["submission"],
        "assignment_submissions": ["submission"],
        "judgings": ["id", "submission"],
        "records": ["judging"],
    }
    with closing(sqlite3.connect(database)) as db, db:
        while (count := db.execute("SELECT max(id) FROM submissions").fetchone()[0]) < total:
            for name, ids in copies.items():
                columns = [row[1] for row in db.execute(f"PRAGMA table_info({name})")]
                values = ", ".join(f"{it} + {count}" if it in ids else it for it in columns)
                rows = f"SELECT {values} FROM {name} WHERE {ids[0]} <= {total - count}"
                db.execute(f"INSERT INTO {name} {rows}")
        students = "(SELECT count(*) FROM users WHERE role = 'student')"
        db.execute(f"UPDATE submissions SET user = 2 + id % {students}")
        turn = f"1 + submission / {students} % {ASSIGNMENTS}"
        db.execute(f"UPDATE assignment_submissions SET assignment = {turn}")


def with_many_stored(gavel: Path, scratch: Path, options: argparse.Namespace) -> None:
    with serving(gavel, scratch) as server:
        token, teacher, students = set_up(server, options.students, BROWSING_STUDENTS)
        with ThreadPoolExecutor(4) as pool:
            list(pool.map(hand_in, students, SOLUTIONS))
        for name in ("week", *(f"week{number}" for number in range(2, ASSIGNMENTS + 1))):
            server.api(token, "PUT", f"/assignments/{name}", {"file": MARKED})
        server.api(token, "PATCH", "/term", {"late_days": 3, "drop_lowest": 1})
    database = scratch / "data/gavel.db"
    multiply(database, options.stored)
    with serving(gavel, scratch) as server:
        for number, student in enumerate(students):
            student.server = teacher.server = server
            for kind, path in {**STUDENTS_PAGES, "Own grades": "/grades"}.items():
                student.get(kind, path)
            older = f"/submissions?before={options.stored * (number + 1) // len(students)}"
            pages = {**TEACHERS_PAGES, **MARKERS_PAGES, "Older submissions": older}
            for turn, (kind, path) in enumerate(pages.items()):
                # Each page follows a new mark, so that it cannot use that assignment's kept grades.
                mark = {"marks": {"Style": {"points": turn}}}
                server.api(token, "PUT", f"/assignments/week/students/{student.name}", mark)
                teacher.get(kind, path.format(student=student.name))
    print(f"The database: {database.stat().st_size / 1e9:.1f} GB.")
    table(f"With {options.stored:,} stored", server.times)


MEASURES = {"deadline": at_a_deadline, "endless": behind_endless_ones, "stored": with_many_stored}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=list(MEASURES), default=list(MEASURES))
    parser.add_argument("--gavel", type=Path, nargs="+", help="binaries [default: a release build]")
    parser.add_argument("--students", type=int, default=500)
    parser.add_argument("--stored", type=int, default=100_000)
    options = parser.parse_args()
    binaries = [path.resolve() for path in options.gavel or [release_build()]]
    for name, gavel in itertools.product(options.only, binaries):
        print(f"\n{name}, {gavel}", flush=True)
        with tempfile.TemporaryDirectory(prefix="bench-") as scratch:
            MEASURES[name](gavel, Path(scratch), options)


if __name__ == "__main__":
    main()
