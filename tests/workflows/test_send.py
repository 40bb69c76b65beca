"""Mail, through a real server on this machine."""

import base64
import email
import email.policy
import json
import shutil
import socket
import ssl
import sys
import threading
from contextlib import closing
from types import SimpleNamespace

import pypdfium2
import pytest
import trustme
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult

import quizgen
from quizgen.course.storage.records import LAYOUTS
from quizgen.course.storage.site_store import Person, SiteStore
from quizgen.grading.state import quiz_state
from tests.courses import QUIZ, run, start
from tests.web.desk.visits import Visitor

ADDRESSES = ["001@example.edu", "002@example.edu", "003@example.edu"]


class Inbox:
    def __init__(self):
        self.letters, self.unknown, self.on_letter = [], set(), lambda server: None
        self.spent, self.on_sender = set(), lambda: None
        self.tokens, self.sessions = [], set()

    async def auth_XOAUTH2(self, server, arguments):
        self.tokens.append(base64.b64decode(arguments[1]))
        if self.tokens[-1] == b"user=prof\1auth=Bearer s3same\1\1":
            return AuthResult(success=True)
        assert await server.challenge_auth('{"status": "401"}') == b""
        return AuthResult(success=False, handled=False)

    async def handle_MAIL(self, server, session, envelope, address, options):
        self.sessions.add(session.peer)
        if not (refusal := self.on_sender()):
            envelope.mail_from = address
        return refusal or "250 OK"

    async def handle_RCPT(self, server, session, envelope, address, options):
        if session.peer in self.spent:
            return "421 Too many letters on one connection"
        if address in self.unknown:
            return "550 No such user"
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        message = email.message_from_bytes(envelope.content, policy=email.policy.default)
        (address,) = envelope.rcpt_tos
        self.letters.append((address, message))
        return self.on_letter(server) or "250 OK"

    @property
    def addresses(self):
        return [address for address, _ in self.letters]

    def files(self, index):
        parts = self.letters[index][1].iter_attachments()
        return {part.get_filename(): text_of(part.get_content()) for part in parts}


def text_of(content):
    if not content.startswith(b"%PDF"):
        return content.decode()
    return " ".join(page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(content))


@pytest.fixture
def serve(room, monkeypatch):
    servers = []

    def serve(tls="starttls", name="127.0.0.1"):
        authority, context = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        authority.issue_cert(name).configure_cert(context)
        authority.cert_pem.write_to_path(room.root / "ca.pem")
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        security = {
            "starttls": {"tls_context": context, "require_starttls": True, "auth_required": True},
            "implicit": {"ssl_context": context, "auth_require_tls": False},
            "none": {"auth_require_tls": False},
        }
        server = Controller(
            Inbox(),
            hostname="127.0.0.1",
            port=port,
            authenticator=lambda *given: AuthResult(
                success=given[-1].password == b"sesame", handled=False
            ),
            **security[tls],
        )
        server.start()
        servers.append(server)
        room.write(
            "course.toml",
            f'[mail]\nhost = "127.0.0.1"\nport = {port}\nca_file = "ca.pem"\nuser = "prof"\n'
            f'tls = "{tls.replace("none", "starttls")}"\n'
            'from = "Prof. Ü <prof@example.edu>"\naddress = "{id}@example.edu"\n',
        )
        return server.handler

    monkeypatch.setenv("QUIZGEN_SMTP_PASSWORD", "sesame")
    yield serve
    for server in servers:
        server.stop()


def send(room, *options):
    return room.run("send", "q", "--yes", "--only", "notebook", *options)


@pytest.mark.parametrize("tls", ["starttls", "implicit"])
def test_each_gets_their_own_paper_once_whatever_lies_in_build(built, serve, tls):
    inbox = serve(tls)
    built.write("build/q/students/001.ipynb", "someone's key")
    assert "Nothing was sent" in built.run("send", "q").out
    assert inbox.letters == []
    assert built.run("send", "q", typed="y\n").status == 0
    assert inbox.addresses == ADDRESSES
    codes = {student: built.paper(student).code for student in ("001", "002", "003")}
    for index, student in enumerate(codes):
        files = inbox.files(index)
        assert list(files) == [f"q-{student}.pdf", f"q-{student}.ipynb"]
        for text in files.values():
            assert [each for each, code in codes.items() if code in text] == [student]
            assert f" {built.keys(student)['1b']}" not in text
            assert "Add them" not in text
    assert len(built.course.records.entries("q", LAYOUTS)) == 3
    assert "3 sent before" in send(built).out
    assert built.run("send", "q", "--log").out.count(" sent ") == len(inbox.letters) == 3


def test_a_refusal_is_reported_and_tried_again(built, serve):
    inbox = serve()
    inbox.unknown = {ADDRESSES[0]}
    inbox.on_letter = lambda server: "552 Too big" if len(inbox.letters) == 1 else None
    result = send(built)
    assert result.status == 1
    assert "550 No such user" in result.out
    assert "552 Too big" in result.out
    inbox.unknown = set()
    assert send(built).status == 0
    assert inbox.addresses[2:] == ADDRESSES[:2]


def test_a_kill_neither_sends_twice_nor_hides_the_doubt(built, serve):
    inbox, started = serve(), threading.Event()

    def kill(server):
        if len(inbox.letters) == 2:
            started.wait()
            process.kill()
            process.wait()

    inbox.on_letter = kill
    process = start(built.root, "send", "q", "--yes", "--only", "notebook")
    started.set()
    process.communicate()
    result = send(built)
    assert "1 sent before, 1 doubtful, 1 sent" in result.out
    assert (result.status, inbox.addresses) == (1, ADDRESSES)
    assert send(built, "--student", "002", "--again").status == send(built).status == 0
    assert inbox.addresses[3:] == [ADDRESSES[1]]


def test_a_broken_line_is_doubtful_and_the_rest_go_on(built, serve):
    inbox = serve()
    inbox.on_letter = lambda server: server.transport.abort() if len(inbox.letters) == 1 else None
    assert "2 sent, 1 doubtful" in send(built).out
    assert inbox.addresses == ADDRESSES


def test_a_server_that_limits_a_connection_is_called_again(built, serve):
    inbox = serve()
    inbox.on_letter = lambda server: inbox.spent.add(server.session.peer)
    assert send(built).status == 0
    assert (inbox.addresses, len(inbox.spent)) == (ADDRESSES, 3)


def test_two_runs_at_once_send_each_letter_once(built, serve):
    inbox = serve()
    runs = [start(built.root, "send", "q", "--yes", "--only", "notebook") for _ in range(2)]
    for each in runs:
        each.communicate()
    assert inbox.addresses == ADDRESSES


@pytest.mark.parametrize(
    ("options", "edit", "message"),
    [
        ({}, ('ca_file = "ca.pem"', ""), "cannot be trusted"),
        ({"name": "other.example.edu"}, ("", ""), "cannot be trusted"),
        ({"tls": "none"}, ("", ""), "no secure line"),
        ({}, ("{id}@", "{name}@"), "{id} or {login}"),
    ],
)
def test_nothing_goes_without_verified_tls_and_sound_settings(built, serve, options, edit, message):
    inbox = serve(**options)
    built.edit("course.toml", *edit)
    assert message in send(built).err
    assert inbox.letters == quizgen.mail_log(built.course, "q") == []


def test_a_wrong_password(built, serve, monkeypatch):
    serve()
    monkeypatch.setenv("QUIZGEN_SMTP_PASSWORD", "guess")
    assert "refused the login" in send(built).err


@pytest.mark.parametrize(
    ("program", "said", "sent"),
    [
        ("print('s3same')", "", 3),
        ("print('stale')", "Check `token_command` and `user`", 0),
        ("print('Please sign in')", "the access token and nothing else", 0),
        ("raise SystemExit(2)", "`token_command` in [mail] failed", 0),
    ],
)
def test_signing_in_with_a_token(built, serve, monkeypatch, program, said, sent):
    inbox = serve()
    monkeypatch.delenv("QUIZGEN_SMTP_PASSWORD")
    command = json.dumps([sys.executable, "-c", program])
    built.edit("course.toml", "user =", f"token_command = {command}\nuser =")
    result = send(built)
    assert (result.status, len(inbox.letters)) == (0 if sent else 1, sent)
    assert said in result.err
    assert b"s3same" not in (built.root / "records.sqlite").read_bytes()


@pytest.mark.parametrize("stage", ["on_sender", "on_letter"])
@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        ("550 5.4.5 Daily user sending limit exceeded.", "its quota"),
        ("554 5.2.0 STOREDRV.Submission.Exception:SubmissionQuotaExceededException", "its quota"),
        ("550 5.7.30 Basic authentication is not supported for Client Submission.", "only OAuth"),
    ],
)
def test_a_quota_or_a_ban_on_passwords_stops_the_run_at_once(built, serve, stage, reply, cause):
    inbox = serve()
    setattr(inbox, stage, lambda *_: reply)
    result = send(built)
    assert (result.status, cause in result.err, len(inbox.sessions)) == (1, True, 1)
    setattr(inbox, stage, lambda *_: None)
    assert "3 sent." in send(built).out


@pytest.mark.parametrize("stage", ["on_sender", "on_letter"])
def test_a_rate_limit_is_waited_out_and_named(built, serve, monkeypatch, stage):
    inbox, waits = serve(), []
    monkeypatch.setattr("quizgen.exchange.mail.server.time", SimpleNamespace(sleep=waits.append))
    limit = "421 4.4.2 Message submission rate for this client has exceeded the configured limit"
    setattr(inbox, stage, lambda *_: limit)
    result = send(built)
    assert ("how fast you may send" in result.err, "`from`" in result.err) == (True, False)
    assert waits == [1, 4, 16, 45]
    waits.clear()
    setattr(inbox, stage, lambda *_: limit if len(waits) < 2 else None)
    assert "3 sent." in send(built).out
    assert waits == [1, 4]


def test_a_recipients_full_mailbox_stops_nothing_but_a_run_of_refusals_does(room, serve):
    room.write("roster.csv", "id,name\n" + "".join(f"{n},S\n" for n in range(6)))
    room.build()
    inbox = serve()
    inbox.on_letter = lambda _: None if len(inbox.letters) == 2 else "552 5.2.2 Mailbox over quota"
    assert "one letter after another" in send(room).err
    assert len(inbox.letters) == 5


def test_shared_and_unsound_addresses_are_held(room, serve):
    emails = "a@example.edu", "A@example.edu", '"b@example.edu\nBcc: c@example.edu"', ""
    room.write(
        "roster.csv", "id,name,email\n" + "".join(f"{n},S,{e}\n" for n, e in enumerate(emails))
    )
    room.build()
    inbox = serve()
    assert "3 held, 1 sent" in send(room).out
    assert inbox.addresses == ["3@example.edu"]


def test_feedback_waits_for_review_and_follows_a_changed_mark(built, serve):
    inbox = serve()
    built.hand_in("001", built.keys("001"))
    built.hand_in("002", {"1a": "(("})
    send(built, "--feedback")
    assert "4 / 4" in inbox.files(0)["q-001-feedback.pdf"]
    send(built, "--feedback")
    quizgen.mark(built.course, "q", "001", "1b", 1)
    send(built, "--feedback")
    assert "3 / 4" in inbox.files(1)["q-001-feedback.pdf"]
    assert "updated" in inbox.letters[1][1]["Subject"]
    send(built, "--feedback", "--in-review")
    assert inbox.addresses == [ADDRESSES[0], ADDRESSES[0], ADDRESSES[1]]


def test_feedback_carries_the_scanned_pages(room, serve):
    pytest.importorskip("cv2")
    inbox = serve()
    room.build(only=["pdf"])
    scan = (room.output / "students/001.pdf").rename(room.root / "scan.pdf")
    quizgen.grade(room.course, "q", scan)
    for label in ("1a", "1b", "1c"):
        quizgen.mark(room.course, "q", "001", label, 1)
    send(room, "--feedback")
    (attached,) = inbox.letters[0][1].iter_attachments()
    assert room.course.scans.get(room.sheet("001").pages[0]) in attached.get_content()


def test_feedback_never_gives_away_a_paper_that_is_not_yet_answered(built, serve):
    inbox, code = serve(), built.paper("002").code
    handed_in = built.table("001", built.keys("002"), code)
    quizgen.grade(built.course, "q", handed_in)
    assert "in doubt" in send(built, "--feedback", "--in-review").out
    attempt = quiz_state(built.course, "q").history.attempts[0]
    quizgen.assign(built.course, "q", attempt.id, "001", paper=code)
    assert "key to the paper of 002" in send(built, "--feedback").out
    assert inbox.letters == []


def test_an_edit_stops_it_and_only_visible_amendments_go_again(built, serve):
    inbox = serve()
    send(built)
    built.edit("problem_bank/own/sums.py", "Add them.", "Add them up.")
    assert "--as-recorded" in send(built).err
    built.run("amend", "q", "--yes")
    assert "3 sent before" in send(built).out
    built.edit("problem_bank/own/sums.py", "Double it.", "Double the sum.")
    built.run("amend", "q", "--yes")
    send(built)
    assert "Double the sum" in inbox.files(5)["q-003.ipynb"]


def test_make_ups_and_the_class_notebook_go_only_on_request(built, serve):
    inbox = serve()
    built.run("build", "q", "--only", "notebook", "--class-notebook")
    built.run("makeup", "q", "002")
    send(built, "--makeup")
    made = json.loads((built.output / "makeup/students/002.ipynb").read_text("utf-8"))
    assert json.loads(inbox.files(0)["q-002-makeup.ipynb"]) == made
    send(built, "--class-notebook")
    assert inbox.files(3) == {"q.ipynb": (built.output / "class.ipynb").read_text("utf-8")}


def test_a_late_enrolment_changes_nobodys_version(room, serve):
    room.write("quizzes/q.toml", "versions = 2\n" + QUIZ)
    room.build()
    inbox = serve()
    send(room)
    assert len({each.value.code for each in quizgen.mail_log(room.course, "q")}) == 2
    room.edit("roster.csv", "003,", "004,Al First,A\n003,")
    send(room)
    assert inbox.addresses[3:] == ["004@example.edu"]


def test_marks_go_at_once_and_solutions_when_nobody_can_still_sit(built, serve):
    inbox = serve()
    built.hand_in("001", {"1a": "1"})

    def sent():
        assert built.run("send", "q", "--feedback", "--yes").status == 0
        return ["Add them." in str(inbox.files(n)) for n in range(len(inbox.letters))]

    quizgen.extend(built.course, "q", "002", "2999-01-01")
    assert sent() == [False]
    quizgen.extend(built.course, "q", "002", "2020-01-01")
    assert sent() == [False, True]
    quizgen.makeup(built.course, "q", ["003"])
    assert sent() == [False, True]


def test_each_gets_their_own_link_once_and_again_when_it_is_renewed(built, serve):
    inbox = serve()
    assert "[online]" in send(built, "--links").err
    built.edit("quizzes/q.toml", "[[problem]]", "[online]\n[[problem]]")
    for _ in range(2):
        assert send(built, "--links").status == 0
    links = quizgen.links(built.course)
    links += quizgen.links(built.course, names=["002"], renew=True)
    send(built, "--links")
    assert inbox.addresses == [*ADDRESSES, ADDRESSES[1]]
    for link, (_, letter) in zip(links, inbox.letters, strict=True):
        assert link.address in letter.get_body().get_content()
        assert not list(letter.iter_attachments())


def test_the_desk_shows_the_letters_and_mails_the_ticked_ones_once(room, serve, monkeypatch):
    room.build()
    inbox = serve()
    monkeypatch.delenv("QUIZGEN_SMTP_PASSWORD")
    desk, address = Visitor(room), "/quiz/q/mail/paper"
    with closing(desk.opened):
        assert ADDRESSES[1] in desk.get(address).text
        assert "Type the password" in desk.post(address, student="001").text
        assert "did not work" in desk.post(address, student="001", password="wrong").text
        for _ in range(2):
            desk.post(address, student=["001", "003"], password="sesame")
        assert sorted(inbox.addresses) == ADDRESSES[::2]
        listed = desk.get("/quiz/q/changes").text
        assert (listed.count("Mailed the paper to 2"), "/undo" in listed) == (1, False)


@pytest.mark.parametrize("what", ["--feedback", "--links", "--again"])
def test_a_run_that_is_not_confirmed_records_nothing(built, serve, what):
    serve()
    built.hand_in("001", built.keys("001"))
    built.write("quizzes/q.toml", f"due = 2020-01-01\nlate_penalty = 0.5\n{QUIZ}[online]\n")
    before = built.course.records.path.read_bytes()
    assert "Nothing was sent" in built.run("send", "q", what).out
    assert built.course.records.path.read_bytes() == before
    with closing(SiteStore(built.root)) as store:
        assert not store.has_link(Person("student", "001"))


def test_what_a_tas_copy_has_mailed_is_not_mailed_again(built, serve, tmp_path):
    inbox = serve()
    copy = shutil.copytree(built.root, tmp_path / "ta")
    run(copy, "send", "q", "--yes", "--only", "notebook", "--student", "002")
    quizgen.review_merge(built.course, "q", copy)
    send(built)
    assert sorted(inbox.addresses) == ADDRESSES


def test_restoring_older_records_does_not_forget_what_was_mailed(built, serve):
    inbox = serve()
    older = built.course.records.back_up("test")
    send(built)
    quizgen.restore(built.course, older)
    assert "3 sent before" in send(built).out
    assert inbox.addresses == ADDRESSES
