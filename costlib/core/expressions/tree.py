"""Expression trees. Equal trees are one object, so a repeated part is computed only once."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from threading import Lock
from typing import ClassVar, TypeVar
from weakref import WeakValueDictionary

T = TypeVar("T")

COMPARISONS = ("<", "<=", ">", ">=", "==", "!=")


class Node:
    """A "number" or a "name" with its `value`, or an operator or a function with its `args`."""

    __slots__ = ("__weakref__", "args", "depth", "op", "value")
    op: str
    args: tuple[Node, ...]
    value: float | str
    depth: int

    _known: ClassVar[WeakValueDictionary[object, Node]] = WeakValueDictionary()
    _lock = Lock()

    def __new__(cls, op: str, *args: Node, value: float | str = "") -> Node:
        with cls._lock:
            if (node := cls._known.get(key := (op, args, value))) is None:
                node = cls._known[key] = super().__new__(cls)
                node.op, node.args, node.value = op, args, value
                node.depth = 1 + max((arg.depth for arg in args), default=0)
        return node

    def __repr__(self) -> str:
        return f"{self.op}({', '.join(map(repr, self.args))})" if self.args else str(self.value)


def number(value: float) -> Node:
    return Node("number", value=float(value) + 0.0)


def name(text: str) -> Node:
    return Node("name", value=text)


ZERO, ONE, TWO = number(0), number(1), number(2)


def parts(*roots: Node) -> list[Node]:
    """The distinct nodes of the trees, each listed after its arguments."""
    done: dict[Node, None] = {}
    waiting = list(reversed(roots))
    while waiting:
        if missing := [arg for arg in waiting[-1].args if arg not in done]:
            waiting += reversed(missing)
        else:
            done[waiting.pop()] = None
    return list(done)


def fold(root: Node, visit: Callable[[Node, list[T]], T]) -> T:
    """Calls `visit` on each node from the leaves up, passing the results for its arguments."""
    results: dict[Node, T] = {}
    for part in parts(root):
        results[part] = visit(part, [results[arg] for arg in part.args])
    return results[root]


def names_in(root: Node) -> list[str]:
    return [str(part.value) for part in parts(root) if part.op == "name"]


def uses(root: Node, *ops: str) -> bool:
    return any(part.op in ops for part in parts(root))


def substituted(root: Node, values: Mapping[str, Node], build: Callable[..., Node] = Node) -> Node:
    """Replaces names with `values`. `build` rebuilds each operation, and may simplify it."""

    def visit(part: Node, args: list[Node]) -> Node:
        if part.op == "name":
            return values.get(str(part.value), part)
        return build(part.op, *args) if args else part

    return fold(root, visit)
