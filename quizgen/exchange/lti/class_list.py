"""The class as the LMS has it, and the roster that follows from it."""

from collections import Counter
from collections.abc import Sequence

from pylti1p3.names_roles import NamesRolesProvisioningService

from quizgen.course.platforms import Platform
from quizgen.exchange.lti.accounts import Class
from quizgen.exchange.lti.connection import CallFailed, Connection
from quizgen.exchange.lti.launches import account_of, course_roles
from quizgen.exchange.lti.store import Account, ClassList
from quizgen.exchange.lti.tool import Tool, platform_of
from quizgen.model.errors import QuizgenError
from quizgen.model.student import Student


def learners(tool: Tool, platforms: Sequence[Platform]) -> list[Account]:
    """Of every connected course, or else an error: half a class would drop the other half."""
    known = {
        (platform, each.place.course): each
        for each in tool.store.all(ClassList)
        if (platform := platform_of(each.place, platforms))
    }
    wanted = [(each, str(course)) for each in platforms for course in each.courses]
    if not wanted or not set(wanted) <= set(known):
        raise QuizgenError(
            "The LMS has not yet said where its class list is. Open a link to the site once from "
            "each of the `courses` in [[site.lms]]. If you have, ask the LMS's administrator to "
            "allow the service for names and roles."
        )
    return [one for key in wanted for one in _listed(tool.connection(key[0]), known[key])]


def roster_of(accounts: Sequence[Account], of: Class) -> tuple[list[Student], list[Account]]:
    """The students, who keep the ids that they have, and the accounts that are left out.

    An account makes a new student only if nothing suggests that it is one of the others.
    """
    accounts = list({each.key: each for each in accounts}.values())
    students = {who.id: who for each in accounts if (who := of.student_of(each))}
    uses = Counter(e.casefold() for each in accounts for e in {each.number, each.email} if e)
    left_out = []
    for account in filter(of.waits, accounts):
        new_id = account.student or account.number or account.email
        namesakes = {each.id for each in of.directory.named(account.name)} - students.keys()
        shared = any(uses[each.casefold()] > 1 for each in (account.number, account.email))
        if not new_id or shared or namesakes or of.claimed_by(account):
            left_out.append(account)
        else:
            students[new_id] = Student(new_id, account.name or new_id, account.email)
    return list(students.values()), left_out


def _listed(connection: Connection, source: ClassList) -> list[Account]:
    service = NamesRolesProvisioningService(connection, {"context_memberships_url": source.address})
    found, asked = [], set()
    address: str | None = source.address
    with connection.calling():
        while address:
            if address in asked:
                raise CallFailed("The pages of the LMS's class list go round in a circle.")
            asked.add(address)
            members, address = service.get_members_page(address)
            for member in members:
                active = member.get("status", "Active") == "Active"
                if active and "Learner" in course_roles(member.get("roles")):
                    number = str(member.get("lis_person_sourcedid") or "")
                    found.append(account_of(source.place, str(member["user_id"]), member, number))
    return found
