"""A worker for which judging costs nothing. It speaks the protocol in nats/protocol.rs."""

from __future__ import annotations

import json
import socket
import time
from typing import Any

WORKERS = "gavel_main_workers"
POOL = "standin"
BEGUN = {"running": {"done": 0, "total": 0, "verdicts": []}}
DONE = {"done": {"toolchain": "none"}}


class StandIn:
    def __init__(self, address: str) -> None:
        host, port = address.split(":")
        self.socket = socket.create_connection((host, int(port)), timeout=60)
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.incoming = self.socket.makefile("rb")
        self.socket.sendall(b'CONNECT {"verbose": false}\r\nSUB inbox.> 1\r\n')

    def close(self) -> None:
        self.incoming.close()
        self.socket.close()

    def send(self, subject: str, payload: str = "", reply: str = "") -> None:
        data = payload.encode()
        self.socket.sendall(f"PUB {subject} {reply} {len(data)}\r\n".encode() + data + b"\r\n")

    def receive(self) -> tuple[str, str, bytes]:
        """The next message's subject, reply subject and payload."""
        while True:
            kind, *words = self.incoming.readline().decode().split()
            if kind == "PING":
                self.socket.sendall(b"PONG\r\n")
            elif kind == "MSG":
                return words[0], words[-2], self.incoming.read(int(words[-1]) + 2)[:-2]

    def ask(self, request: str, body: object) -> Any:
        self.send(f"$JS.API.{request}", json.dumps(body), "inbox.api")
        return json.loads(self.receive()[2])

    def report(self, delivery_id: Any, job_update: object, body: str, reply: str) -> None:
        head = {"delivery_id": delivery_id, "worker": POOL, "name": POOL, "job_update": job_update}
        self.send("gavel.main.reports", json.dumps({"head": head}) + "\n" + body, reply)

    def answer(self, count: int, slots: int, result: Any) -> None:
        """Gives `result` to so many jobs, and returns once the server has stored the last."""
        version = self.ask(f"STREAM.INFO.KV_{WORKERS}", {})["config"]["description"]
        info = {"name": POOL, "version": version, "pool": POOL, "slots": slots}
        info["toolchains"] = {"c": "none"}
        streams = None
        while not streams:
            self.send(f"$KV.{WORKERS}.{POOL}", json.dumps(info))
            time.sleep(0.01)
            streams = self.ask("STREAM.NAMES", {"subject": f"gavel.main.jobs.{POOL}"})["streams"]
        while not self.ask(f"CONSUMER.NAMES.{streams[0]}", {})["consumers"]:
            time.sleep(0.001)
        pull = (f"$JS.API.CONSUMER.MSG.NEXT.{streams[0]}.workers", "1", "inbox.job")
        for _ in range(slots):
            self.send(*pull)

        answer = json.dumps({"judged": result})
        in_hand: dict[str, tuple[Any, str]] = {}
        while count:
            subject, reply, payload = self.receive()
            if subject.startswith("gavel."):
                delivery_id = json.loads(payload.partition(b"\n")[0])["head"]["delivery_id"]
                in_hand[str(delivery_id["serial"])] = (delivery_id, reply)
                self.report(delivery_id, BEGUN, "", f"inbox.begun.{delivery_id['serial']}")
                continue
            assert json.loads(payload) == "noted", payload
            _, stage, serial = subject.split(".")
            if stage == "begun":
                self.report(in_hand[serial][0], DONE, answer, f"inbox.done.{serial}")
                continue
            self.send(in_hand.pop(serial)[1], "+ACK")
            self.send(*pull)
            count -= 1
            if count % 500 == 0:
                self.send(f"$KV.{WORKERS}.{POOL}", json.dumps(info))
