"""The list of commands in `quizgen --help`, by job."""

from typing import Any

from typer.core import TyperGroup

JOBS = {
    "Start": "demo init desk",
    "Choose and write exercises": "list new preview check judge",
    "Hand out a quiz": "build send practice",
    "Run it online": "serve links reopen lti export",
    "Grade": "grade show mark review",
    "Correct": "amend void accept regrade assign withdraw excuse extend makeup restore",
    "Return marks": "feedback gradebook",
}


class ByJob(TyperGroup):
    def format_commands(self, ctx: Any, formatter: Any) -> None:
        width = max(map(len, self.commands))
        room = formatter.width - width - 4
        for job, names in JOBS.items():
            with formatter.section(job):
                commands = ((n, self.commands[n]) for n in names.split() if n in self.commands)
                formatter.write_dl(
                    [(name.ljust(width), each.get_short_help_str(room)) for name, each in commands]
                )
