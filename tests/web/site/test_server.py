"""The real server, in a process of its own."""

import re
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from urllib.parse import urlencode, urlsplit
from urllib.request import HTTPCookieProcessor, ProxyHandler, build_opener

import quizgen
from quizgen.web.site.limits import THREADS
from tests.courses import start
from tests.web.site.visits import hours, online_room, set_due


@contextmanager
def served(room):
    with start(room.root, "serve", "--port", "0") as server:
        try:
            yield server, re.search(r"http://[\d.:]+", server.stdout.readline())[0]
        finally:
            server.kill()


def test_saves_go_on_while_many_pages_wait_for_the_records(quiz):
    ann, bob, turn = quiz.start("001"), quiz.visit("002"), quiz.open.marking.turn
    with ThreadPoolExecutor(THREADS) as threads:
        with turn:
            pages = [threads.submit(bob.client.get, "/practice") for _ in range(THREADS + 5)]
            assert threads.submit(ann.save, "1a", "1").result(10).status_code == 200
        assert {page.result().status_code for page in pages} == {200, 503}


def test_a_killed_server_loses_no_save_and_hands_it_in_after_a_restart(tmp_path):
    room = online_room(tmp_path / "course", "minutes = 30")
    room.edit("course.toml", "[site]", '[site]\nurl = "http://localhost:8000/stat"')
    with quizgen.Course(room.root) as course:
        link = urlsplit(quizgen.links(course)[0].address).path
    browser = build_opener(ProxyHandler({}), HTTPCookieProcessor())

    def fetch(address, **fields):
        with browser.open(address, urlencode(fields).encode() or None) as response:
            return response.read().decode()

    with served(room) as (_, base):
        csrf = re.search(r'name="csrf" value="(\w+)"', fetch(base + link))[1]
        page = fetch(f"{base}/stat/work/q/start", csrf=csrf)
        stamp = re.search(r'name="stamp-1a" value="(\w+)"', page)[1]
        key = room.keys("001")["1a"]
        fetch(f"{base}/stat/work/q/save", csrf=csrf, label="1a", stamp=stamp, text=key)
    set_due(room, hours(-1))
    with served(room) as (server, base):
        assert "1 / 4" in fetch(base + link)
        server.terminate()
        assert server.wait(30) == 0 and server.stderr.read() == ""
    room.course.close()
