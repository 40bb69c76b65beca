"""The decision that ends a hypothesis test."""

from quizgen import Choice, FollowThrough


def outcome(rejects: object) -> str:
    return "reject" if rejects else "retain"


def decision(rejects: bool) -> Choice:
    options = {"reject": "Reject $H_0$.", "retain": "Do not reject $H_0$."}
    return Choice(options, key=outcome(rejects), shuffle=False)


def rejects_from(statistic: str, cutoff: str, /, **bind: str) -> FollowThrough:
    """The decision that follows from a student's own statistic or cutoff."""
    rules = {"reject": f"{statistic} >= {cutoff}", "retain": f"{statistic} < {cutoff}"}
    return FollowThrough(rules, bind=bind)
