import pytest

from costlib import InputError
from costlib.workspace.editing.typed_start import Parameters


def parse_start(text, size, mark, order=None):
    names = ["w", "b"] if size == 2 else ["w1", "w2", "b"]
    given = Parameters(names, order or range(size), mark).read(text)
    return tuple(given.get(place, 0) for place in range(size)) if given else None


def test_a_bare_list_follows_the_notation():
    assert parse_start("[-1, 2]", 2, ".", order=[1, 0]) == (2, -1)


@pytest.mark.parametrize(
    ("text", "size", "mark", "start"),
    [
        ("1, 2", 2, ".", (1, 2)),
        ("1,2", 2, ".", (1, 2)),
        ("(0,5; −2)", 2, ",", (0.5, -2)),
        ("0,5, 2,5", 2, ",", (0.5, 2.5)),
        ("1.5,-2", 2, ",", (1.5, -2)),
        ("θ = [1 2 3]", 3, ".", (2, 3, 1)),
        ("(b, w) = (1, 2)", 2, ".", (2, 1)),
        ("1/2, 3", 2, ".", (0.5, 3)),
        ("1,2,3", 3, ",", (1, 2, 3)),
        ("0.5", 3, ".", (0.5, 0.5, 0.5)),
        ("b = 2, w = -1", 2, ".", (-1, 2)),
        ("θ₀ = 2 e θ₁ = 0,5", 2, ",", (0.5, 2)),
        ("w2=1e-3", 3, ".", (0, 0.001, 0)),
        ("0, 0", 2, ".", (0, 0)),
        (" ", 2, ".", None),
    ],
)
def test_a_start_as_an_exercise_gives_it(text, size, mark, start):
    assert parse_start(text, size, mark) == start


@pytest.mark.parametrize(
    ("text", "size", "why"),
    [
        ("1; 2; 3", 2, "has 3 numbers, and needs 2"),
        ("1,2", 2, "one number or two"),
        ("v = 1", 3, "called v"),
        ("w5 = 1", 2, "called w5"),
        ("m = 1, b = 2", 2, "called m"),
        ("1; dois", 2, "dois is not a number"),
    ],
)
def test_what_cannot_be_read_says_why(text, size, why):
    with pytest.raises(InputError, match=why):
        parse_start(text, size, ",")
