"""Counts the wrong verdicts near a time limit on a busy machine."""

from __future__ import annotations

import argparse
import json
import os
import statistics
import subprocess
import tempfile
from collections import Counter, defaultdict
from pathlib import Path
from typing import Any

from tools import PYTHON, release_build

LIMIT_MS = 500
LOAD = "block = bytearray(64 << 20)\nwhile True: bytes(block)"
LOOPS = {
    ".py": "def work():\n    x = 0\n    for i in range(STEPS): x += i & 3\nwork()\nprint(7)\n",
    # Each step waits for the last, so a busy neighbour hardly slows it.
    ".c": "#include <stdio.h>\nvolatile long out;\nint main() { unsigned long x = 1;\n"
    'for (long i = 0; i < 20L * STEPS; i++) x = x * (x | 3) ^ 5;\nout = x; puts("7"); }\n',
}
# The language, the share of the limit that it takes on the idle machine, and its cases in a round.
PROGRAMS = [(".py", 0.8, 20), (".py", 1.25, 2), (".c", 1.25, 2)]


def judged(gavel: Path, scratch: Path, source: Path, count: int) -> list[Any]:
    cases = "".join(f"[[case]]\ninput = '{it}'\nexpected = '7'\n" for it in range(count))
    (scratch / "p/tests").mkdir(parents=True, exist_ok=True)
    (scratch / "p/problem.toml").write_text(f"title = 'P'\nlimits.time = '{LIMIT_MS}ms'")
    (scratch / "p/tests/cases.toml").write_text(cases)
    command = [str(gavel), "judge", "p", str(source), "--json", "--no-cache", "--all"]
    environment = {**os.environ, "GAVEL_CACHE_DIR": str(scratch / "cache")}
    ran = subprocess.run(command, cwd=scratch, env=environment, capture_output=True)
    return list(json.loads(ran.stdout)["submissions"][0]["cases"])


def sized(gavel: Path, scratch: Path, suffix: str, share: float) -> Path:
    source, steps = scratch / f"work_{share * 100:.0f}{suffix}", 3_000_000
    for wanted in (0.6, share):
        source.write_text(LOOPS[suffix].replace("STEPS", str(steps)))
        times = [case["cpu_ms"] for case in judged(gavel, scratch, source, 20)]
        steps = round(steps * wanted * LIMIT_MS / statistics.quantiles(times)[0])
    source.write_text(LOOPS[suffix].replace("STEPS", str(steps)))
    return source


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--gavel", type=Path, nargs="+", help="binaries [default: a release build]")
    parser.add_argument("--rounds", type=int, default=6)
    parser.add_argument("--load", type=int, default=2, help="processes that copy memory")
    options = parser.parse_args()
    binaries = [path.resolve() for path in options.gavel or [release_build()]]
    seen = defaultdict[tuple[Path, Path], Counter[str]](Counter)
    with tempfile.TemporaryDirectory(prefix="bench-") as folder:
        scratch = Path(folder)
        counts = {sized(binaries[0], scratch, *it[:2]): it[2] for it in PROGRAMS}
        load = [subprocess.Popen([PYTHON, "-c", LOAD]) for _ in range(options.load)]
        try:
            for _ in range(options.rounds):
                for source, count in counts.items():
                    for gavel in binaries:
                        verdicts = [it["verdict"] for it in judged(gavel, scratch, source, count)]
                        assert set(verdicts) <= {"AC", "TLE", "JE"}, verdicts
                        seen[gavel, source].update(verdicts)
        finally:
            for process in load:
                process.kill()
    for (gavel, source), found in seen.items():
        print(f"{source.name}, {gavel}: {dict(found)}")


if __name__ == "__main__":
    main()
