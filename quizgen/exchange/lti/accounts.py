"""Which student an account in the LMS is. Once that is settled, issuer and subject alone tell."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from hashlib import sha256

from msgspec.structs import replace

from quizgen.course.students.directory import Directory
from quizgen.exchange.lti.store import Account, LtiStore
from quizgen.model.errors import QuizgenError
from quizgen.model.student import Student


class Class:
    """The students, indexed by the two things that may match an account. A name never does."""

    def __init__(self, students: Mapping[str, Student]) -> None:
        self.students, self.directory = students, Directory(students.values())
        self._by_email: dict[str, set[str]] = defaultdict(set)
        for student in students.values():
            if student.email:
                self._by_email[student.email.casefold()].add(student.id)

    def claimed_by(self, account: Account) -> set[str]:
        numbered = account.number and self.directory.with_id(account.number)
        by_email = self._by_email.get(account.email.casefold(), set())
        return by_email | ({numbered.id} if numbered else set())

    def student_of(self, account: Account) -> Student | None:
        if not account.student:
            return None
        return self.students.get(account.student) or self.directory.with_id(account.student)

    def waits(self, account: Account) -> bool:
        return not self.student_of(account) and not (account.by_hand and not account.student)


def meet(store: LtiStore, seen: Iterable[Account], of: Class) -> list[Account]:
    """Note what the LMS says of these learners, and return them as they then stand."""
    keys, unmatched = [], False
    with store.transaction():
        for account in seen:
            if old := store.get(Account, account.key):
                places = tuple(dict.fromkeys(old.places + account.places))
                told = {n: getattr(account, n) for n in ("name", "email", "number")}
                account = replace(old, places=places, **{n: v for n, v in told.items() if v})
            store.put(account)
            keys.append(account.key)
            unmatched |= of.waits(account)
    if unmatched:
        match_waiting(store, of)
    return [known for key in keys if (known := store.get(Account, key))]


def match_waiting(store: LtiStore, of: Class) -> list[Account]:
    """Match those whose id and email point to one student, whom no other account has or claims.

    Returns those who must wait for a person.
    """
    with store.transaction():
        accounts = store.all(Account)
        claims = {
            each: of.claimed_by(each) for each in accounts if not (each.student or each.by_hand)
        }
        rivals = Counter((each.issuer, who) for each, ids in claims.items() for who in ids)
        rivals.update((each.issuer, who.id) for each in accounts if (who := of.student_of(each)))
        waiting = []
        for account in filter(of.waits, accounts):
            ids = list(claims.get(account, ()))
            if len(ids) == 1 and rivals[account.issuer, ids[0]] == 1:
                store.put(replace(account, student=ids[0]))
            else:
                waiting.append(account)
    return waiting


def match_by_hand(store: LtiStore, of: Class, named: str, student: Student | None) -> Account:
    """Any other account that this student had in that LMS is then nobody's."""
    with store.transaction():
        accounts = store.all(Account)
        account = _named(accounts, named)
        for other in accounts:
            if student and other.issuer == account.issuer and of.student_of(other) == student:
                store.put(replace(other, student="", by_hand=True))
        account = replace(account, student=student.id if student else "", by_hand=True)
        store.put(account)
    return account


def handle(account: Account) -> str:
    """What a person calls the account. Subjects can be long, and two LMSs may share one."""
    return sha256(repr(account.key).encode()).hexdigest()[:8]


def _named(accounts: Iterable[Account], named: str) -> Account:
    wanted = named.strip().casefold()
    found = [
        each
        for each in accounts
        if wanted and wanted in (handle(each), each.email.casefold(), each.name.casefold())
    ]
    if len(found) != 1:
        count = "Several accounts go" if found else "No account goes"
        raise QuizgenError(f"{count} by {named!r}. Give its code from `quizgen lti status`.")
    return found[0]
