"""Types and small tools that the whole core shares."""

import math
from collections.abc import Callable
from numbers import Real
from typing import Any, Generic, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from costlib.core.errors import InputError
from costlib.text import Message

Array = NDArray[Any]
T = TypeVar("T")


class lazy(Generic[T]):
    """`cached_property` without the lock that, in Python 3.11, makes all visitors wait for one."""

    def __init__(self, compute: Callable[[Any], T]) -> None:
        self._compute = compute
        self.__doc__ = compute.__doc__

    def __get__(self, instance: object, owner: type | None = None) -> T:
        if instance is None:
            return self  # type: ignore[return-value]
        value = vars(instance)[self._compute.__name__] = self._compute(instance)
        return value


def read_only(array: Array) -> Array:
    """Results are cached and shared, so nobody may change them in place."""
    array.flags.writeable = False
    return array


def finite_array(values: ArrayLike, name: str) -> Array:
    try:
        array = np.array(values, dtype=float)
    except (TypeError, ValueError, OverflowError):
        raise InputError("error.not_numbers", name=name) from None
    if not np.isfinite(array).all():
        raise InputError("error.not_numbers", name=name)
    return array


def checked_number(value: object, name: str, low: float, high: float) -> float:
    """`name` is a key under `setting` in the catalogues."""
    if isinstance(value, bool) or not isinstance(value, Real) or not low <= value <= high:  # type: ignore[operator]
        raise InputError("error.out_of_range", name=Message(f"setting.{name}"), low=low, high=high)
    return float(value)


def checked_whole(value: object, name: str, low: int, high: int) -> int:
    number = checked_number(value, name, low, high)
    if not number.is_integer():
        raise InputError("error.not_whole", name=Message(f"setting.{name}"))
    return int(number)


def round_down(value: float, digits: int = 2) -> float:
    """A tidy number for a person to read and to type again, never above `value`."""
    exponent = math.floor(math.log10(value)) - digits + 1
    return float(f"{math.floor(value / 10.0**exponent * (1 + 1e-9))}e{exponent}")


def directions(size: int, angles: Array) -> Array:
    """A unit vector for each angle. Where they are not in a plane, the axes come first."""
    if size == 2:
        return np.column_stack([np.cos(angles), np.sin(angles)])
    chance = np.random.default_rng(0).normal(size=(len(angles), size))
    ways = np.vstack([np.eye(size), -np.eye(size), chance])[: len(angles)]
    return np.asarray(ways / np.linalg.norm(ways, axis=1, keepdims=True))
