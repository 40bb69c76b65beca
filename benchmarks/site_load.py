"""A class sits one timed quiz on the site, on loopback: latency, memory, and whether work is lost.

Each student signs in and starts within the ramp, saves an answer every three seconds, and hands in
with their first request after the bell. Meanwhile staff commands run, and the server is killed.
"""

import argparse
import asyncio
import json
import random
import re
import socket
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import urlencode, urlsplit

import classes
import psutil

import quizgen
from quizgen.course.storage.records import SUBMISSIONS

HOST, PATIENCE = "127.0.0.1", 60
COMMAND = sys.executable, "-m", "quizgen"


class Server:
    def __init__(self, root: Path) -> None:
        with socket.create_server((HOST, 0)) as free:
            self.root, self.port = root, free.getsockname()[1]
        self.cpu, self.megabytes, self.down = 0.0, 0.0, (0.0, 0.0)

    def start(self) -> None:
        command = [*COMMAND, "serve", "--port", str(self.port)]
        self.process = psutil.Popen(command, cwd=self.root, stdout=subprocess.PIPE)
        if not self.process.stdout.readline():
            sys.exit("The server did not start.")
        self.cpu -= sum(self.process.cpu_times()[:2])

    def sample(self) -> None:
        self.megabytes = max(self.megabytes, self.process.memory_info().rss / 2**20)

    def kill(self) -> None:
        self.sample()
        self.cpu += sum(self.process.cpu_times()[:2])
        self.process.kill()
        self.process.communicate()


@dataclass
class Student:
    server: Server
    times: list[tuple[str, float, float]]
    """The kind of each request, when it was sent, and when it was answered."""
    id: str
    link: str
    answers: dict[str, str]
    saved: dict[str, str] = field(default_factory=dict)
    cookie: str = ""

    async def ask(self, kind: str, path: str, **fields: str) -> str:
        """Like the page's script, it tries again until the server answers."""
        body = urlencode(fields)
        request = (
            f"{'POST' if body else 'GET'} {path} HTTP/1.1\r\nHost: {HOST}\r\n"
            f"Cookie: {self.cookie}\r\nContent-Type: application/x-www-form-urlencoded\r\n"
            f"Content-Length: {len(body)}\r\n\r\n{body}"
        )
        sent = time.monotonic()
        while not (reply := await self._exchange(request)) or reply[9:12] == "503":
            if time.monotonic() - sent > PATIENCE:
                raise TimeoutError(path)
            await asyncio.sleep(2 + 2 * random.random())
        self.times.append((kind, sent, time.monotonic()))
        head, _, text = reply.partition("\r\n\r\n")
        if cookie := re.search(r"Set-Cookie: ([^;]+)", head):
            self.cookie = cookie[1]
        if address := re.search(r"Location: (\S+)", head):
            return await self.ask(kind, address[1])
        if head[9:12] != "200":
            raise RuntimeError(f"{path}: {head[:40]} {text[-300:]}")
        return text

    async def _exchange(self, request: str) -> str:
        try:
            reader, writer = await asyncio.open_connection(HOST, self.server.port)
            try:
                writer.write(request.encode())
                head = await reader.readuntil(b"\r\n\r\n")
                size = int(re.search(rb"Content-Length: (\d+)", head)[1])
                return (head + await reader.readexactly(size)).decode()
            finally:
                writer.close()
        except (OSError, EOFError):
            return ""

    async def sit(self, delay: float, bell: float, pace: float) -> None:
        await asyncio.sleep(delay)
        fetched: set[str] = set()

        async def with_its_files(page: str) -> str:
            files = set(re.findall(r'"(/static/[^"]+)"', page))
            for path in files - fetched:
                await self.ask("styles and scripts", path)
            fetched.update(files)
            return page

        await with_its_files(await self.ask("sign in, home, cover", self.link))
        cover = await self.ask("sign in, home, cover", "/work/bench")
        csrf = re.search(r'name="csrf" value="(\w+)"', cover)[1]
        page = await with_its_files(await self.ask("start, paper", "/work/bench/start", csrf=csrf))
        stamps = dict(re.findall(r'name="stamp-(\w+)" value="(\w+)"', page))
        # Each answer is saved half typed, and then whole.
        edits = [(a, text[: len(text) // k]) for a, text in self.answers.items() for k in (2, 1)]
        due = time.monotonic()
        for label, text in edits * 100:
            due = max(due + pace, time.monotonic())
            await asyncio.sleep(due - time.monotonic())
            if due > bell:
                break
            fields = {"csrf": csrf, "label": label, "text": text, "stamp": stamps[label]}
            reply = json.loads(await self.ask("save", "/work/bench/save", **fields))
            stamps[label], self.saved[label] = reply["stamp"], text
        # The form goes without its answers, so that what is graded is what was saved.
        assert "Handed in" in await self.ask("hand in", "/work/bench", csrf=csrf, hand_in="1")


async def meanwhile(server: Server, ramp: float, bell: float, student: str) -> None:
    async def staff(*arguments: str) -> None:
        began = time.monotonic()
        quiet = {"stdout": subprocess.DEVNULL, "cwd": server.root}
        status = await (await asyncio.create_subprocess_exec(*COMMAND, *arguments, **quiet)).wait()
        print(f"quizgen {arguments[0]}: status {status}, {time.monotonic() - began:.1f} s")

    await asyncio.sleep(ramp + 2)
    await staff("extend", "bench", student, "2099-01-01")
    await staff("grade", "bench")
    await asyncio.sleep((bell - time.monotonic()) / 3)
    killed = time.monotonic()
    server.kill()
    await asyncio.to_thread(server.start)
    server.down = killed, time.monotonic()
    print(f"kill -9 and restart: {server.down[1] - killed:.1f} s")


async def run(server: Server, students: list[Student], options: argparse.Namespace) -> None:
    ramp, pace = options.ramp, options.pace
    bell = time.monotonic() + ramp + options.seconds
    sitting = [each.sit(ramp * n / len(students), bell, pace) for n, each in enumerate(students)]
    await asyncio.gather(*sitting, meanwhile(server, ramp, bell, students[0].id))


def report(server: Server, times: list[tuple[str, float, float]]) -> None:
    killed, back = server.down
    by_kind = defaultdict(list)
    for kind, sent, answered in times:
        if answered < killed or sent > back:
            for row in (kind, "all"):
                by_kind[row].append(1000 * (answered - sent))
    print(f"Left out: {len(times) - len(by_kind['all'])} requests made while the server was down.")
    for kind, spans in sorted(by_kind.items()):
        quick = sum(span < 100 for span in spans) / len(spans)
        median, slow = statistics.median(spans), statistics.quantiles(spans, n=20)[-1]
        figures = f"median {median:6.1f} ms, 95% {slow:6.1f} ms, {quick:6.1%} under 100 ms"
        print(f"{kind:22}{len(spans):7,} requests, {figures}")
    each = 1000 * server.cpu / len(times)
    print(f"The server: {each:.2f} ms of CPU a request, {server.megabytes:.0f} MB.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=1000)
    parser.add_argument("--ramp", type=float, default=30, help="seconds in which all start")
    parser.add_argument("--seconds", type=float, default=90, help="from then until the bell")
    parser.add_argument("--pace", type=float, default=3, help="seconds between saves")
    parser.add_argument("--seed", type=int, default=1)
    options, rng, times = parser.parse_args(), random.Random(1), []
    with tempfile.TemporaryDirectory() as folder:
        exercises = classes.pick_exercises(options.seed)
        root = classes.make_course(Path(folder), options.students, exercises)
        with (root / classes.QUIZ).open("a") as quiz:
            quiz.write("[online]\nminutes = 60\n")
        server = Server(root)
        with quizgen.Course(root) as course:
            quizgen.build(course, "bench", only=["notebook"])
            papers = {paper.holder: paper for paper in course.records.papers("bench").values()}
            students = []
            for who, _, link in quizgen.links(course):
                typed = {p.label: classes.typical_answer(p, rng) for _, p in papers[who].parts()}
                students.append(Student(server, times, who, urlsplit(link).path, typed))
        del papers
        server.start()
        try:
            asyncio.run(run(server, students, options))
            time.sleep(3)
        finally:
            server.kill()
        report(server, times)
        with quizgen.Course(root) as course:
            work = {e.value.student: e.value for e in course.records.entries("bench", SUBMISSIONS)}
    kept = {(who, r.label, r.text) for who, each in work.items() for r in each.responses}
    saved = {(each.id, *answer) for each in students for answer in each.saved.items()}
    print(f"{len(work):,} handed in; {len(saved - kept)} of {len(saved):,} saved answers lost.")
    sys.exit(bool(saved - kept))


if __name__ == "__main__":
    main()
