"""Measures what the queue adds to a submission, and how many a second one server gets through.

    cargo build --release && python3 bench/queue_cost.py

It needs nats-server and a C compiler, and starts everything itself, on loopback.
"""

from __future__ import annotations

import argparse
import json
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from http.client import HTTPConnection
from pathlib import Path
from typing import Any, Callable

from queue_stand_in import StandIn

SOURCE = '#include <stdio.h>\nint main() { puts("3"); }\n'
CASES = 20
STUDENTS = 20
SLOTS = 32


def wait_until(holds: Callable[[], object], pause: float = 0.02) -> None:
    deadline = time.monotonic() + 120
    while not holds():
        if time.monotonic() > deadline:
            sys.exit("waited in vain")
        time.sleep(pause)


class Site:
    """A server with one problem, and whatever is started beside it."""

    def __init__(self, gavel: Path, stack: ExitStack) -> None:
        self.gavel, self.stack = gavel, stack
        self.folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        self.folder.chmod(0o755)
        self.environment = {**os.environ, "GAVEL_CACHE_DIR": str(self.folder / "cache")}
        problem = self.folder / "problems/three"
        (problem / "tests").mkdir(parents=True)
        (problem / "problem.toml").write_text("format = 1\ntitle = 'Three'\n")
        cases = (f"[[case]]\ninput = '{number}'\nexpected = '3'\n" for number in range(CASES))
        (problem / "tests/samples.toml").write_text("".join(cases))
        self.teacher = self.add_user("tom", "teacher")
        self.connections = threading.local()

    def add_user(self, name: str, role: str) -> str:
        words = [str(self.gavel), "user", "add", name, "--role", role, "--data=data", "--json"]
        return str(json.loads(subprocess.check_output(words, cwd=self.folder))["token"])

    def start(self, name: str, ready: str, *command: object) -> str:
        """Gives what `ready` finds in its output."""
        log, words = self.folder / f"{name}.log", [str(word) for word in command]
        with log.open("w") as file:
            process = subprocess.Popen(
                words, cwd=self.folder, env=self.environment, stdout=file, stderr=file
            )
        self.stack.enter_context(process)
        self.stack.callback(process.terminate)
        wait_until(lambda: re.search(ready, log.read_text()) or process.poll() is not None)
        found = re.search(ready, log.read_text())
        return found[1] if found else sys.exit(log.read_text())

    def start_broker(self) -> str:
        program = shutil.which("nats-server") or "/usr/sbin/nats-server"
        flags = ["-js", "-sd", "storage", "-a", "127.0.0.1", "-p", "-1"]
        return self.start("nats", r"client connections on (\S+)\n", program, *flags)

    def serve(self, *flags: str) -> None:
        usual = ["--data=data", "--listen=127.0.0.1:0", "--submit-rate=1000000"]
        self.address = self.start("server", r"http://(\S+)\n", self.gavel, "serve", *usual, *flags)

    def call(self, path: str, body: object = None, token: str = "") -> Any:
        if not hasattr(self.connections, "own"):
            self.connections.own = self.stack.enter_context(closing(HTTPConnection(self.address)))
        headers = {"Authorization": f"Bearer {token or self.teacher}"}
        headers["Content-Type"] = "application/json"
        method, data = ("POST", json.dumps(body).encode()) if body else ("GET", None)
        self.connections.own.request(method, f"/api/v1/{path}", data, headers)
        reply = self.connections.own.getresponse()
        text = reply.read()
        return json.loads(text) if reply.status < 300 else sys.exit(text.decode())

    def submit(self, token: str = "") -> str:
        body = {"problem": "three", "language": "c", "source": SOURCE}
        return f"submissions/{self.call('submissions', body, token)['id']}"

    def milliseconds_to_verdict(self) -> float:
        started = time.perf_counter()
        path = self.submit()
        wait_until(lambda: self.call(path)["status"] == "done", pause=0.0005)
        elapsed = time.perf_counter() - started
        assert self.call(path)["result"]["verdict"] == "AC"
        return elapsed * 1000


def latency(gavel: Path, count: int) -> Any:
    """With a real worker, in turns with a server that judges alone. Gives a result."""
    with ExitStack() as stack:
        alone, queued = Site(gavel, stack), Site(gavel, stack)
        alone.serve()
        queue = f"--queue=nats://{queued.start_broker()}"
        queued.serve(queue)
        queued.start("worker", "(joined) the queue", gavel, "worker", queue)
        sites = {"judged by the server": alone, "judged by a worker": queued}
        # The first of each builds the program and fills the cache.
        rounds = [[it.milliseconds_to_verdict() for it in sites.values()] for _ in range(count + 1)]
        columns = [*zip(*rounds[1:]), [second - first for first, second in rounds[1:]]]
        for label, times in zip([*sites, "added by the queue"], columns):
            median, high = statistics.median(times), statistics.quantiles(times, n=100)[98]
            print(f"{label}: median {median:.1f} ms, 99th percentile {high:.1f} ms")
        return queued.call("submissions/1/judgings")["items"][0]["result"]


def throughput(gavel: Path, count: int, result: Any) -> float:
    """Of a backlog, from the stand-in's arrival until the last result is on the disk."""
    with ExitStack() as stack:
        site = Site(gavel, stack)
        students = [site.add_user(f"s{number}", "student") for number in range(STUDENTS)]
        broker = site.start_broker()
        site.serve(f"--queue=nats://{broker}")
        with ThreadPoolExecutor(8) as pool:
            paths = list(pool.map(site.submit, (students[at % STUDENTS] for at in range(count))))
        assert site.call("queue")["queued"] == count
        with closing(StandIn(broker)) as stand_in:
            started = time.perf_counter()
            stand_in.answer(count, SLOTS, result)
            elapsed = time.perf_counter() - started
        assert all(site.call(path)["outcome"]["verdict"] == "AC" for path in paths)
        return count / elapsed


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    usual = Path(__file__).parent.parent / "target/release/gavel"
    parser.add_argument("--gavel", type=Path, default=usual)
    gavel = parser.parse_args().gavel.resolve()
    result = latency(gavel, 500)
    rates = [throughput(gavel, 5000, result) for _ in range(3)]
    runs = ", ".join(f"{rate:.0f}" for rate in rates)
    print(f"handed out and recorded: median {statistics.median(rates):.0f} a second ({runs})")


if __name__ == "__main__":
    main()
