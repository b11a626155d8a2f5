"""How often "Check my work" is right and how long it takes, and the time to write a class's sheets.

The students are those of the tests, whose slips are written in plain NumPy. Answers have four
decimals.
"""

import time
from collections.abc import Iterator

import costlib
from benchmarks.common import Row, seconds
from tests.checking import students

PROBLEMS = 1_000


def measure() -> Iterator[Row]:
    times: list[float] = []

    def found(problem: students.Problem, answer: list[str]) -> set[str]:
        run, start = problem.run(), time.process_time()
        findings = costlib.check_step(run, problem.steps, params=answer)
        times.append(time.process_time() - start)
        return {finding.kind for finding in findings}

    for count, name, least in (1, "a single slip is named", 0.99), (2, "a pair is named", 0.9):
        cases = (students.slipped(seed, count) for seed in range(PROBLEMS))
        named = sum(slips <= found(problem, answer) for problem, slips, answer in cases)
        yield name, f"{named} of {PROBLEMS}", f"{least:.0%}", named >= least * PROBLEMS
    problems = map(students.problem, range(PROBLEMS))
    honest = [found(each, answer) for each in problems for answer in students.honest_answers(each)]
    failed = sum(kinds != {"right"} for kinds in honest)
    yield "a right answer is marked wrong", f"{failed} of {len(honest)}", "never", not failed
    excused = sum(found(*students.random_answer(seed)) != {"unknown"} for seed in range(PROBLEMS))
    is_rare = excused <= 0.02 * PROBLEMS
    yield "a random answer gets a reason", f"{excused} of {PROBLEMS}", "at most 2%", is_rare
    slow = sum(each >= 0.2 for each in times)
    result = f"at most {1000 * max(times):.0f} ms; {slow} of {len(times)} over"
    yield "CPU for a check", result, "under 200 ms", not slow
    yield _under("five exercises in 100 variants, and their four files", seconds(_sheets, 1), 5)
    line = costlib.Objective(costlib.Dataset.from_arrays([1, 2, 3], [2, 4, 5]), standardize=False)
    long_run = seconds(lambda: costlib.descend(line, learning_rate=1e-4, steps=100_000))
    yield _under("100,000 steps of a small line", long_run, 2)


def _sheets() -> None:
    kinds = ["cost", "steps", "logistic_step", "penalty", "backprop"]
    variants = costlib.make_exercises(kinds, variants=100, course="ng")
    for write in costlib.export.worksheet, costlib.export.moodle, costlib.export.answers_csv:
        write(variants)
    costlib.export.worksheet(variants, key=True)


def _under(work: str, taken: float, most: float) -> Row:
    return work, f"{taken:.1f} s", f"under {most} s", taken < most
