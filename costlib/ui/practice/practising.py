"""One problem after another, for a student."""

import secrets
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import lru_cache, partial

import pandas as pd
import streamlit as st

from costlib.core.courses import COURSES
from costlib.exercises.exercise import Exercise
from costlib.exercises.making import KINDS, make_exercises
from costlib.exercises.marking import mark_exercise
from costlib.export.saved import address
from costlib.tables import Table
from costlib.text import Translator
from costlib.ui.controls.widgets import action, drop_down, folded
from costlib.ui.practice.problem import Attempt, ask, texts_of
from costlib.ui.session import screen, state
from costlib.ui.session.kept import Kept
from costlib.workspace import Source, Workspace

_SEEN = "problems in the address"


@dataclass(frozen=True)
class Problem:
    kind: str = "cost"
    #: 0 until one has been drawn.
    seed: int = 0
    course: str = ""

    @property
    def name(self) -> str:
        return f"{self.kind}-{self.seed}-{self.course}"

    @property
    def query(self) -> dict[str, str]:
        return {"problem": self.name.rstrip("-")}


def fresh_seed() -> int:
    return 1 + secrets.randbelow(999_999_999)


@lru_cache(maxsize=64)
def exercise_of(problem: Problem) -> Exercise:
    return make_exercises([problem.kind], seed=problem.seed, course=problem.course or None)[0][0]


def course_menu(key: str, course: str, on_change: Callable[[str], object], t: Translator) -> None:
    def name(each: str) -> str:
        return t(f"course.{each or 'none'}.name")

    drop_down(t("control.course.label"), key, ["", *COURSES], course, name, on_change, width=270)


def practise(t: Translator) -> None:
    values = state.visit().values
    held, attempt = values.get("practice", Problem()), values.get("practice-attempt", Attempt())
    _read_address(held)
    if not held.value.seed:
        held.set(Problem(seed=fresh_seed(), course=state.settings().course or ""))
    problem, scores = held.value, {kind: _score(kind).value for kind in KINDS}

    def title(kind: str) -> str:
        return t(f"exercise.{kind}.title")

    with st.container(horizontal=True, gap="xsmall"):
        drop_down(
            t("practice.kind"),
            "practice-kind",
            list(KINDS),
            problem.kind,
            title,
            partial(_next, held, attempt),
            width=270,
        )
        course_menu(
            "practice-course",
            problem.course,
            lambda new: held.set(replace(held.value, course=new)),
            t,
        )
    st.header(title(problem.kind), anchor=False)
    ask(exercise_of(problem), problem.name, attempt, t)
    with st.container(horizontal=True, gap="xsmall"):
        again = partial(_next, held, attempt, problem.kind)
        action(
            t("practice.again"), "practice-again", again, type="primary", icon=":material/refresh:"
        )
        action(
            t("practice.weakest"),
            "practice-weakest",
            partial(_next, held, attempt, None),
            icon=":material/arrow_forward:",
        )
        action(
            t("lesson.onward.explore"),
            "practice-explore",
            partial(_explore, problem),
            icon=":material/explore:",
        )
    if done := [
        f"{title(kind)} {right}/{tried}" for kind, (right, tried) in scores.items() if tried
    ]:
        st.caption(f"{t('practice.so_far')} {' · '.join(done)}")
    with folded("", t("practice.link"), "group-problem-link"):
        st.code(address(st.context.url or "", "exercises", problem.query), None, wrap_lines=True)


def _score(kind: str) -> Kept[tuple[int, int]]:
    """How many of this kind were solved without the solution, and how many were tried."""
    return state.visit().values.get(f"practice-score-{kind}", (0, 0))


def _next(held: Kept[Problem], attempt: Kept[Attempt], kind: str | None) -> None:
    """Without a `kind`, it takes the other one that has gone least well."""
    old = held.value
    texts = texts_of(exercise_of(old), old.name, attempt.value)
    if any(texts):
        is_right = all(
            each and each.kind == "right" for each in mark_exercise(exercise_of(old), texts)
        )
        right, tried = _score(old.kind).value
        _score(old.kind).set(
            (right + (is_right and not attempt.value.has_seen_solution), tried + 1)
        )

    def standing(name: str) -> tuple[float, int]:
        right, tried = _score(name).value
        return (right + 1) / (tried + 2), (
            list(KINDS).index(name) - list(KINDS).index(old.kind)
        ) % len(KINDS)

    weakest = min((name for name in KINDS if name != old.kind), key=standing)
    held.set(replace(old, kind=kind or weakest, seed=fresh_seed()))


def _explore(problem: Problem) -> None:
    run, t = exercise_of(problem).run, state.translator()
    # An exercise that takes no step has no rate of its own either.
    settings = run.settings
    settings = settings if settings.steps else settings.changed(learning_rate=None, steps=200)
    if settings.uses_data:
        data = run.objective.data
        table = Table.from_frame(pd.DataFrame({"x": data.x[:, 0], "y": data.y}))
        workspace = Workspace(
            Source("upload", t("homework.file"), table), ("x",), "y", settings=settings
        )
    else:
        workspace = replace(Workspace.of_sample("function"), settings=settings)
    if state.open_anew(lambda: workspace):
        last = "backprop" if settings.family.has_random_start else "steps"
        screen.edit({"panels": ["fit", last, "curve", "contour"]})
        state.go_to("explorer")


def _read_address(held: Kept[Problem]) -> None:
    """A link gives its problem once to each visit, so that the student can then go on."""
    asked, seen = st.query_params.get("problem"), state.visit().values.get(_SEEN, "")
    if asked is None or asked == seen.value:
        return
    seen.set(asked[:100])
    kind, _, rest = asked.partition("-")
    seed, _, course = rest.partition("-")
    try:
        exercise_of(problem := Problem(kind, int(seed), course))
        held.set(problem)
    except ValueError:
        st.error(state.translator()("practice.damaged_link"))
