"""The classes that an exercise is written with."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from functools import partial
from typing import TYPE_CHECKING, Any, ClassVar, Self

from quizgen.authoring.rng import Rng
from quizgen.checker import Answer, FollowThrough, Mistake
from quizgen.model.figure import Figure

if TYPE_CHECKING:
    from numpy.typing import ArrayLike


@dataclass(frozen=True)
class Part:
    """One thing to answer. Marks attach to its name, so keep the name once a quiz is issued."""

    name: str
    _: KW_ONLY
    prompt: str
    answer: Answer
    solution: str = ""
    mistakes: Sequence[Mistake] = ()
    follow: FollowThrough | None = None
    points: float = 1
    space: int | None = None
    """Lines of room to work; by default it depends on the kind of answer."""
    figure: Figure | None = None
    """Shown with the solution."""
    values: Mapping[str, object] = field(default_factory=dict)
    """Further names for this part's texts, besides the exercise's fields and properties."""

    def __post_init__(self) -> None:
        if not all(isinstance(text, str) for text in (self.name, self.prompt, self.solution)):
            raise TypeError("a part's name, `prompt` and `solution` must be text")
        if not isinstance(self.answer, Answer):
            raise TypeError("`answer` must be a kind of answer, such as Number(3), not a bare key")
        mistakes = self.mistakes
        if not (isinstance(mistakes, Sequence) and all(isinstance(m, Mistake) for m in mistakes)):
            raise TypeError('`mistakes` must be a list, such as [Mistake(3, "Why it is wrong.")]')


class Problem(ABC):
    """An exercise: a frozen dataclass whose fields are one draw's parameters.

    The first line of the docstring is its title. A `case` parameter of `draw`, annotated with a
    `Literal`, lists its cases.
    """

    tags: ClassVar[tuple[str, ...]] = ()

    @classmethod
    def draw(cls, rng: Rng) -> Self:
        """Draw the parameters. An exercise without any need not define this."""
        return cls()

    @property
    @abstractmethod
    def question(self) -> str:
        """The text above the parts. A plain class attribute will do."""

    @property
    def given(self) -> tuple[str, ...] | None:
        """The fields and properties that a student's notebook offers as Python values.

        By default these are the fields that the question always prints.
        """
        return None

    @property
    def figure(self) -> Figure | None:
        """A plot to show with the question."""
        return None

    @abstractmethod
    def parts(self) -> Iterator[Part]: ...

    def audit(self, rng: Rng) -> Mapping[str, object]:
        """The keys again, by part name, reached by another road."""
        return {}

    @classmethod
    def _restored(cls, parameters: Mapping[str, object], case: str) -> Self:
        """The draw that has these recorded parameters."""
        return cls(**parameters)

    def _offered(self) -> list[tuple[str, Callable[[], Part]]]:
        """Each part's name, and how to get the part if it is wanted."""
        return [(part.name, partial(lambda part: part, part)) for part in self.parts()]


@dataclass(frozen=True)
class Estimate:
    """An audit's approximate value, and the absolute error within which the key must lie."""

    value: Any
    error: float

    @classmethod
    def mean_of(cls, simulated: "ArrayLike") -> Self:
        """A simulated mean. Six standard errors make a false alarm a one-in-millions event."""
        import numpy as np

        values = np.asarray(simulated, dtype=float)
        return cls(float(values.mean()), float(6 * values.std() / np.sqrt(values.size)))
