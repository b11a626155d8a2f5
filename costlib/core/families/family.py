"""What a family of models is.

Parameters come flat, or as a stack (…, size), so that many can be tried in one pass. A design has
a line for each feature and then a line of ones.
"""

from collections.abc import Callable, Sequence
from typing import ClassVar, NamedTuple

import numpy as np

from costlib.core.arrays import Array

#: From the slopes of the rows' losses, shaped as the scores, to the gradient of their sum.
Backward = Callable[[Array], Array]
# Numbers that one pass may hold at once, however many parameters are stacked.
_MOST_HELD = 400_000


class Shape(NamedTuple):
    """What a family must know of the data to lay out its parameters and to start them."""

    inputs: int = 1
    outputs: int = 1
    #: Where the targets lie, and how far apart they are.
    level: float = 0.0
    reach: float = 1.0
    #: Whether the scores are level + reach × the output. Otherwise only the start is on that scale.
    is_scaled: bool = False
    has_intercept: bool = True


class Family:
    """A kind of model. The user chooses one, and an objective binds it to the shape of its data."""

    #: Its name in links and in the catalogues.
    kind: ClassVar[str]
    #: Whether the scores are linear in the parameters, which every exact method requires.
    is_linear: ClassVar[bool] = False
    #: Whether it is a formula that a user wrote, so that it may be undefined anywhere.
    is_formula: ClassVar[bool] = False
    has_random_start: ClassVar[bool] = False
    #: Whether it has so many equally good minima that none is worth pointing at.
    has_many_minima: ClassVar[bool] = False
    uses_data: ClassVar[bool] = True

    def bound(self, shape: Shape) -> "Family":
        """This family for data of that shape. It is still equal to the one that was chosen."""
        return self

    @property
    def outputs(self) -> int:
        return 1

    @property
    def size(self) -> int:
        return len(self.is_weight)

    @property
    def is_weight(self) -> Array:
        """1 for each parameter that a penalty covers."""
        raise NotImplementedError

    @property
    def names(self) -> list[str]:
        raise NotImplementedError

    @property
    def has_hessian(self) -> bool:
        return False

    @property
    def breadth(self) -> int:
        """Numbers held for each row during a pass."""
        return self.outputs

    @property
    def backward_breadth(self) -> int:
        """Numbers held for each row during the pass back."""
        return self.breadth

    @property
    def operations(self) -> int:
        """Multiplications for each row in a pass."""
        raise NotImplementedError

    def start(self, seed: int = 0) -> Array:
        raise NotImplementedError

    def forward(self, params: Array, design: Array) -> tuple[Array, Backward]:
        """The scores, as (…, outputs, rows), and the way back from them."""
        raise NotImplementedError

    def scores(self, params: Array, design: Array) -> Array:
        stack = params.reshape(-1, self.size)
        together = max(_MOST_HELD // (self.breadth * design.shape[1]), 1)
        parts = [
            self.forward(stack[first : first + together], design)[0]
            for first in range(0, len(stack), together)
        ]
        return np.concatenate(parts).reshape(*params.shape[:-1], self.outputs, -1)

    def hessian(
        self, params: Array, design: Array, bends: Array, couplings: Sequence[tuple[Array, Array]]
    ) -> Array:
        """The sum's Hessian. A row's loss bends by diag(bends), plus c·vvᵀ for each coupling."""
        raise NotImplementedError

    def in_original_units(self, params: Array, unscaled: Callable[[Array], Array]) -> Array:
        """The parameters that give the same scores with no scaling. `unscaled` converts rows of
        weights on the features, each followed by its intercept."""
        return params
