"""The links that sign people in to the site."""

from quizgen.course.folder import SETTINGS_FILE, Course
from quizgen.course.online import SiteSettings
from quizgen.course.storage.site_store import Person, SiteStore
from quizgen.model.errors import QuizgenError

INSTRUCTOR = Person("instructor", "Instructor")


def site_settings(course: Course) -> SiteSettings:
    """The course's, once its address is known to be safe to use."""
    settings = course.settings.site
    if settings.trouble:
        raise QuizgenError(f"site, url: {settings.trouble}", course.root / SETTINGS_FILE)
    return settings


def open_store(course: Course) -> SiteStore:
    course.records  # noqa: B018 (outside a course, this says so)
    return SiteStore(course.root)


def staff_of(settings: SiteSettings) -> list[Person]:
    return [INSTRUCTOR, *(Person("ta", name) for name in dict.fromkeys(settings.tas))]


def link_of(settings: SiteSettings, store: SiteStore, person: Person) -> str:
    return f"{settings.address}/in/{store.token(person)}"
