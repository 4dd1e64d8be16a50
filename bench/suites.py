"""Measures a class on a suite, beside a plain loop of the framework's own runner."""

from __future__ import annotations

import argparse
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
import uuid
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from run import row, spread
from tools import PYTHON, Bench, release_build
from workload import PARTS

STUDENTS = 40
TESTS = 20
# One student in this many has a mistake.
WRONG_EVERY = 4
JARS = (
    "junit-jupiter-api junit-jupiter-engine junit-platform-commons junit-platform-engine "
    "junit-platform-launcher junit-platform-console junit-platform-reporting opentest4j "
    "opentest4j-reporting-events opentest4j-reporting-schema apiguardian-api picocli"
)
CLASS_PATH = ":".join([".", *(f"/usr/share/java/{name}.jar" for name in JARS.split())])


@dataclass
class Framework:
    runner: str
    tests_name: str
    tests: str
    solution_name: str
    solution: str
    commands: list[list[str]]
    # Its first group is the number of tests that passed.
    passed: str


def median_of_first(count: int) -> tuple[str, float]:
    values = [(7 * number) % 31 for number in range(count)]
    ordered = sorted(values)
    return ", ".join(map(str, values)), (ordered[count // 2] + ordered[(count - 1) // 2]) / 2


CHECKS = [(count, *median_of_first(count)) for count in range(1, TESTS + 1)]
PYTEST = Framework(
    runner="pytest",
    tests_name="test_stats.py",
    tests="from stats import median\n"
    + "".join(f"\ndef test_{n}():\n    assert median([{x}]) == {m}\n" for n, x, m in CHECKS),
    solution_name="stats.py",
    solution="def median(values):\n    s, n = sorted(values), len(values)\n"
    "    return (s[n // 2] + s[(n - 1) // 2]) / 2\n# MARK\n",
    commands=[[PYTHON, "-m", "pytest", "-q"]],
    passed=r"(\d+) passed",
)
JUNIT = Framework(
    runner="junit",
    tests_name="StatsTest.java",
    tests="import org.junit.jupiter.api.*;\nclass StatsTest {\n"
    + "".join(
        f"@Test void of{n}() {{ Assertions.assertEquals({m}, Stats.median({x})); }}\n"
        for n, x, m in CHECKS
    )
    + "}\n",
    solution_name="Stats.java",
    solution="public class Stats {\n  static double median(int... s) {\n"
    "    java.util.Arrays.sort(s);\n    int n = s.length;\n"
    "    return (s[n / 2] + s[(n - 1) / 2]) / 2.0;\n  }\n}\n// MARK\n",
    commands=[
        ["javac", "-cp", CLASS_PATH, "Stats.java", "StatsTest.java"],
        ["java", "-cp", CLASS_PATH, "org.junit.platform.console.ConsoleLauncher", "-cStatsTest"],
    ],
    passed=r"(\d+) tests successful",
)


def write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def write_problem(folder: Path, framework: Framework) -> None:
    suite = f'runner = "{framework.runner}"\nfiles = ["{framework.tests_name}"]\n'
    write(folder / "problem.toml", f'reference = "solution"\n[suite]\n{suite}')
    write(folder / framework.tests_name, framework.tests)
    write(folder / "solution" / framework.solution_name, framework.solution)


def write_class(folder: Path, framework: Framework) -> list[Path]:
    """No two files are alike, in this round or another, so that no result is cached."""
    shutil.rmtree(folder, ignore_errors=True)
    for number in range(STUDENTS):
        text = framework.solution.replace("MARK", uuid.uuid4().hex)
        text = text if number % WRONG_EVERY else text.replace("(n - 1)", "n")
        write(folder / f"{number:02}" / framework.solution_name, text)
    return sorted(folder.iterdir())


def passed_in_plain_run(framework: Framework, student: Path) -> int:
    write(student / framework.tests_name, framework.tests)
    for command in framework.commands:
        ran = subprocess.run(command, cwd=student, capture_output=True, text=True)
    found = re.search(framework.passed, ran.stdout)
    if not found:
        sys.exit(f"the plain {framework.runner} run failed:\n{ran.stdout}{ran.stderr}")
    return int(found[1])


def warm_pytest_seconds(students: list[Path], jobs: int) -> float:
    """The lower bound for a judge that gives each student a session of pytest's own."""

    def seconds(job: int) -> float:
        command = [PYTHON, str(PARTS / "warm_pytest.py"), *map(str, students[job::jobs])]
        ran = subprocess.run(command, cwd=students[job], capture_output=True, check=True)
        return float(ran.stderr)

    for student in students:
        shutil.rmtree(student / "__pycache__", ignore_errors=True)
    with ThreadPoolExecutor(jobs) as pool:
        return max(pool.map(seconds, range(jobs)))


def measure(bench: Bench, framework: Framework, rounds: int) -> None:
    problem = bench.scratch / framework.runner
    write_problem(problem, framework)
    times: dict[str, list[float]] = {"empty": [], "ready": [], "plain": [], "bound": []}
    peak = 0
    for _ in range(rounds):
        bench.empty_gavels_cache()
        scores = []
        for state in ("empty", "ready"):
            students = write_class(bench.scratch / "class", framework)
            started = time.perf_counter()
            report, memory = bench.gavel_report("--jobs", bench.jobs, problem, *students)
            times[state].append(time.perf_counter() - started)
            scores.append([result["score"] for result in report["submissions"]])
            peak = max(peak, memory)
        started = time.perf_counter()
        with ThreadPoolExecutor(bench.jobs) as pool:
            passed = list(pool.map(passed_in_plain_run, [framework] * STUDENTS, students))
        times["plain"].append(time.perf_counter() - started)
        if framework is PYTEST:
            times["bound"].append(warm_pytest_seconds(students, bench.jobs))
        if scores != [passed, passed]:
            sys.exit(f"gavel and {framework.runner} disagree: {scores} and {passed}")
    labels = {"ready": f"{peak / 2**20:.0f} MiB", "empty": "empty cache", "bound": "lower bound"}
    for state, label in labels.items():
        if not times[state]:
            continue
        ratios = [theirs / own for theirs, own in zip(times["plain"], times[state])]
        beside = f"plain loop {spread(times['plain'], ' s')}"
        row(f"{framework.runner}, {label}", times[state], beside, spread(ratios, "× as fast", 1))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--jobs", type=int, default=len(os.sched_getaffinity(0)))
    parser.add_argument("--gavel", type=Path, help="the binary [default: a release build]")
    options = parser.parse_args()
    gavel = options.gavel.resolve() if options.gavel else release_build()
    with tempfile.TemporaryDirectory(prefix="bench-") as scratch:
        bench = Bench(gavel, Path(scratch), options.jobs)
        print("| Measure | gavel | Beside | Ratio |\n|---|---|---|---|")
        for framework in (PYTEST, JUNIT):
            measure(bench, framework, options.rounds)


if __name__ == "__main__":
    main()
