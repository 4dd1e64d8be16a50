"""Measures gavel beside verifyproblem and oj. docs/reference/performance.md explains each row."""

from __future__ import annotations

import argparse
import json
import os
import statistics
import tempfile
import time
from collections import defaultdict
from pathlib import Path

import first_use
import workload
from lower_bound import LowerBound
from tools import ROOT, Bench, output_of, release_build

PEERS = ("verifyproblem", "oj")
EMPTY_CASES = 2000
EDITED = {
    "cpp_0_00": "C++ with bits/stdc++.h",
    "cpp_0_01": "C++ with five headers",
    "java_0_00": "Java",
    "py_0_00": "Python",
}
LOWER_BOUND = "Lower bound, with no judge"
WITH_FLOOR = {"cpp_0_01", "py_0_00"}


def spread(values: list[float], unit: str, digits: int = 2) -> str:
    low, middle, high = (f"{pick(values):.{digits}f}" for pick in (min, statistics.median, max))
    return f"{middle}{unit} ({low} to {high})"


def row(measure: str, ours: list[float], other: str, ratio: str, unit: str = " s") -> None:
    print(f"| {measure} | {spread(ours, unit)} | {other} | {ratio} |", flush=True)


def row_beside_peers(measure: str, ours: list[float], times: dict[str, list[float]]) -> None:
    """Each round's ratio is against the peer that was faster in that round."""
    faster = map(min, zip(*(times[peer] for peer in PEERS)))
    ratios = [theirs / own for theirs, own in zip(faster, ours)]
    peers = "; ".join(f"{peer} {spread(times[peer], ' s')}" for peer in PEERS)
    row(measure, ours, peers, spread(ratios, "× as fast", 1))


def whole_class(bench: Bench, rounds: int) -> None:
    times: dict[str, list[float]] = defaultdict(list)
    for number in range(rounds):
        bench.empty_gavels_cache()
        times["empty"].append(bench.seconds("gavel", workload.write_class(bench.problem)))
        submissions = workload.write_class(bench.problem)
        tools = ["gavel", *PEERS]
        for tool in tools[number % 3 :] + tools[: number % 3]:
            times[tool].append(bench.seconds(tool, submissions))
        times["again"].append(bench.seconds("gavel", submissions))
        times["floor"].append(LowerBound(bench, submissions).seconds())
    row_beside_peers("The class", times["gavel"], times)
    row_beside_peers(LOWER_BOUND, times["floor"], times)
    row_beside_peers("The class, empty cache", times["empty"], times)
    shares = [100 * again / first for again, first in zip(times["again"], times["gavel"])]
    row("The class again", times["again"], "the first run", spread(shares, "%"))

    workload.write_cases(bench.problem, workload.CASES + 1)
    report, _ = bench.gavel_report(bench.problem, *(each.source.parent for each in submissions))
    cases = [case for result in report["submissions"] for case in result["cases"]]
    ran = [case["id"] for case in cases if not case["cached"]]
    print(f"| One case added | {len(ran)} runs, of {sorted(set(ran))} | {len(cases)} results | |")
    workload.write_cases(bench.problem)


def one_edit(bench: Bench, rounds: int) -> None:
    for submission in workload.write_class(bench.problem):
        if submission.name not in EDITED:
            continue
        # After three builds, its headers are precompiled.
        for _ in range(3):
            submission.edit()
            bench.seconds("gavel", [submission])
        times: dict[str, list[float]] = defaultdict(list)
        for _ in range(2 * rounds):
            submission.edit()
            for tool in ("gavel", *PEERS):
                times[tool].append(bench.seconds(tool, [submission]))
            if submission.name in WITH_FLOOR:
                times["floor"].append(LowerBound(bench, [submission]).seconds())
        row_beside_peers(f"One edit, {EDITED[submission.name]}", times["gavel"], times)
        if times["floor"]:
            row_beside_peers(LOWER_BOUND, times["floor"], times)


def with_an_empty_cache(bench: Bench, rounds: int) -> None:
    for title, submission in first_use.submissions(bench).items():
        ours, theirs = [], []
        for _ in range(rounds):
            bench.empty_gavels_cache()
            ours.append(bench.seconds("gavel", [submission]))
            theirs.append(first_use.own_seconds(bench, submission.source))
        ratios = spread([own / other for own, other in zip(ours, theirs)], "× the time")
        row(f"First use, {title}", ours, f"the toolchain alone {spread(theirs, ' s')}", ratios)


def one_case(bench: Bench, rounds: int) -> None:
    names = ("nothing", "empty", "spawn", "least_judge")
    problem, empty, spawn, least_judge = (bench.scratch / name for name in names)
    workload.write_empty_problem(problem, EMPTY_CASES)
    empty.with_suffix(".c").write_text("int main(void) { return 0; }\n")
    output_of("gcc", "-O2", "-static", "-o", str(empty), f"{empty}.c")
    for loop in (spawn, least_judge):
        output_of("gcc", "-O2", "-o", str(loop), str(workload.PARTS / f"{loop.name}.c"))

    def milliseconds(*command: object) -> float:
        started = time.perf_counter()
        bench.run(*command).check_returncode()
        return 1000 * (time.perf_counter() - started) / EMPTY_CASES

    ours, floor, bare = [], [], []
    for _ in range(3 * rounds):
        ours.append(milliseconds(bench.gavel, "judge", "--jobs=1", "--no-cache", problem, empty))
        floor.append(milliseconds(least_judge, empty, EMPTY_CASES))
        bare.append(milliseconds(spawn, empty, EMPTY_CASES))
    for measure, costs in (("A case, empty binary", ours), ("Lower bound, with no sandbox", floor)):
        ratios = spread([cost / least for cost, least in zip(costs, bare)], "× the cost")
        row(measure, costs, f"bare spawn {spread(bare, ' ms')}", ratios, " ms")


def ten_classes(bench: Bench, rounds: int) -> None:
    """Run once, between two runs of one class, whatever the number of rounds."""
    bench.seconds("gavel", workload.write_class(bench.problem)[::4])
    forty = [bench.seconds("gavel", workload.write_class(bench.problem))]
    folders = [each.source.parent for each in workload.write_class(bench.problem, copies=10)]
    started = time.perf_counter()
    report, memory = bench.gavel_report("--jobs", bench.jobs, bench.problem, *folders)
    elapsed = time.perf_counter() - started
    assert all(result["as_expected"] for result in report["submissions"])
    forty.append(bench.seconds("gavel", workload.write_class(bench.problem)))
    ratios = spread([elapsed / seconds for seconds in forty], "× the time", 1)
    ours = f"{elapsed:.0f} s, {memory / 1e6:.0f} MB"
    print(f"| 400 submissions | {ours} | 40: {spread(forty, ' s')} | {ratios} |")


def stress(bench: Bench, rounds: int) -> None:
    for name in ("anti_diagonal.cpp", "memoised.py"):
        solution = ROOT / "submissions/174-dungeon-game/accepted" / name
        rates = []
        for seed in range(rounds):
            options = ["--json", "--budget=5s", "--seed", seed, "--jobs", bench.jobs]
            found = json.loads(bench.run(bench.gavel, "stress", 174, solution, *options).stdout)
            assert found["case"] is None
            rates.append(1000 * found["tried"] / found["search_ms"])
        print(f"| Stress, {name} | {spread(rates, ' cases a second', 0)} | | |", flush=True)


MEASURES = {
    "class": whole_class,
    "edit": one_edit,
    "first": with_an_empty_cache,
    "case": one_case,
    "stress": stress,
    "scale": ten_classes,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=list(MEASURES), default=list(MEASURES))
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--jobs", type=int, default=len(os.sched_getaffinity(0)))
    parser.add_argument("--gavel", type=Path, help="the binary [default: a release build]")
    options = parser.parse_args()
    gavel = options.gavel.resolve() if options.gavel else release_build()
    with tempfile.TemporaryDirectory(prefix="bench-") as scratch:
        bench = Bench(gavel, Path(scratch), options.jobs)
        if {"class", "edit"} & set(options.only):
            bench.install_peers()
        workload.write_problem(bench.problem)
        print("| Measure | gavel | Beside | Ratio |\n|---|---|---|---|")
        for name in options.only:
            MEASURES[name](bench, options.rounds)


if __name__ == "__main__":
    main()
