"""The desk's marking pages, for staff who sign in from their own computers."""

from contextlib import ExitStack

from flask import Flask, g, request

from quizgen.web.desk import changes, grid, overview, review
from quizgen.web.site.access import site

BLUEPRINTS = review.views.name, grid.views.name, changes.views.name, "overview"


def mount(app: Flask) -> None:
    for views in (review, grid, changes):
        app.register_blueprint(views.views)
    app.add_url_rule("/scans/<path:file>", "overview.scan", overview.scan)

    @app.before_request
    def take_turn() -> None:
        if request.blueprint in BLUEPRINTS:
            g.turn = ExitStack()
            g.turn.enter_context(site().turn())

    @app.teardown_request
    def end_turn(error: BaseException | None) -> None:
        g.pop("turn", ExitStack()).close()
