"""The decision that ends a hypothesis test."""

from typing import Any

from quizgen import Choice, FollowThrough, Part

_OPTIONS = {"reject": "Reject $H_0$.", "retain": "Do not reject $H_0$."}


def outcome(rejects: object) -> str:
    return "reject" if rejects else "retain"


def decision(rejects: bool, reason: str, lead: str = "", **settings: Any) -> Part:
    """The part that asks for it. `lead` opens the prompt, and `reason` the solution."""
    return Part(
        "decision",
        prompt=f"{lead} What does the test decide?".strip(),
        answer=Choice(_OPTIONS, key=outcome(rejects), shuffle=False),
        solution=f"{reason} So {'reject' if rejects else 'do not reject'} $H_0$.",
        **settings,
    )


def rejects_from(statistic: str, low: float, high: float, /, **bind: str) -> FollowThrough:
    """The decision that follows from a student's own cutoff, which is bound to `k`.

    The cutoff must lie between `low` and `high`, or any wild number would buy a decision.
    """
    sensible = f"k > {low:.3f} and k < {high:.3f}"
    rules = {
        "reject": f"{statistic} > k and {sensible}",
        "retain": f"{statistic} < k and {sensible}",
    }
    return FollowThrough(rules, bind=bind)
