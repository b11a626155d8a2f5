"""What an exercise is: a run, what is asked about it, and its words in any language."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field

from costlib.core.checking.search import Quantity, Search
from costlib.core.checking.ways import RIGHT, Rounding
from costlib.core.descent.run import Run
from costlib.text import ENGLISH, Message, Translator

#: Students are told to keep this many decimals as they work. With fewer, rounding hides slips.
WORKING_DIGITS = 4
Words = Callable[[Translator], str]


@dataclass(frozen=True)
class Ask:
    label: Words
    value: float
    #: What each common slip gives, with its sentence.
    slips: Sequence[tuple[Message, float]] = ()
    #: The step, the quantity and the position, where the run has this value.
    place: tuple[int, Quantity, int] | None = None
    #: Elsewhere, by how many units of the last digit rounding along the way may move it.
    slack: float = 1.0
    is_whole: bool = False


@dataclass(frozen=True)
class Statement:
    """Plain text, but for the formulas, which are LaTeX."""

    text: str
    formulas: Sequence[str] = ()
    #: Each row is a heading and its numbers.
    table: Sequence[Sequence[str]] = ()
    #: To choose from by number.
    options: Sequence[str] = ()
    #: A PNG.
    picture: bytes | None = None


@dataclass(frozen=True, eq=False, repr=False)
class Exercise:
    run: Run
    asks: Sequence[Ask]
    statement: Callable[[Translator], Statement]
    #: The worked solution, a line at a time.
    solution: Callable[[Translator], list[str]]
    #: Equal for two exercises that a student would take for the same.
    identity: Hashable
    kind: str = ""
    #: The decimals that are asked for.
    digits: int = field(default=4, kw_only=True)

    @property
    def answers(self) -> dict[str, float]:
        return {ask.label(ENGLISH): ask.value for ask in self.asks}

    def __repr__(self) -> str:
        return f"Exercise({self.kind!r}, asks={list(self.answers)})"

    def written(self, ask: Ask, t: Translator) -> str:
        return t.number(ask.value, places=0 if ask.is_whole else self.digits)

    def tolerances(self) -> list[float]:
        """How far each answer may be off after honest rounding, or cutting off, at every stage."""
        search, unit = Search(self.run), 10.0**-self.digits
        kept = max(self.digits, WORKING_DIGITS)
        roundings = [
            Rounding(kept, False, cuts, depth) for cuts in (False, True) for depth in (1, 2, 4)
        ]

        def tolerance(ask: Ask) -> float:
            if not ask.place:
                return 0.0 if ask.is_whole else unit + (ask.slack - 1) * 10.0**-kept
            step, quantity, place = ask.place
            results = (search.values(RIGHT, step, quantity, {}, each) for each in roundings)
            misses = (abs(own[place] - ask.value) for own in results if own is not None)
            return unit + float(max(misses))

        return [float(f"{1.05 * tolerance(ask):.2g}") for ask in self.asks]
