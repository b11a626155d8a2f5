"""The update rules, as PyTorch has them. Each is a pure step: θ ← θ − α·direction."""

from dataclasses import dataclass, fields
from functools import cache
from typing import ClassVar

import numpy as np

from costlib.core.arrays import Array

State = tuple[Array, ...]


@dataclass(frozen=True)
class Slope:
    """What an optimiser may know about the point it stands on."""

    gradient: Array
    #: Counted from 1.
    step: int
    #: What ε is multiplied by.
    unit: float = 1.0
    #: H⁺ and H⁺g, only for an optimiser that `needs_hessian`.
    inverse_hessian: Array | None = None
    newton_step: Array | None = None


@dataclass(frozen=True)
class Optimizer:
    name: ClassVar[str]
    #: The symbols of what it remembers between steps. Each starts at 0.
    memory: ClassVar[tuple[str, ...]] = ()
    #: Whether a steeper cost makes a longer step.
    follows_scale: ClassVar[bool] = True
    epsilon: ClassVar[float] = 0.0
    needs_hessian: ClassVar[bool] = False
    #: Whether its steps stay long near the minimum, so that it settles only if its rate decays.
    restless: ClassVar[bool] = False

    @property
    def is_plain(self) -> bool:
        """Whether each step is the gradient times the rate."""
        return self.follows_scale and not self.memory

    def direction(self, here: Slope, state: State) -> tuple[Array, State]:
        raise NotImplementedError

    def intermediates(self, here: Slope, state: State) -> dict[str, Array]:
        """What it works out on the way from its new `state` to the direction, by name."""
        return {}

    def stable_rate(self, steepness: float) -> float | None:
        """The rate above which it diverges on a quadratic whose largest curvature is given."""
        return None


@dataclass(frozen=True)
class Gd(Optimizer):
    """θ ← θ − αg"""

    name = "gd"

    def direction(self, here: Slope, state: State) -> tuple[Array, State]:
        return here.gradient, state

    def stable_rate(self, steepness: float) -> float:
        return 2 / steepness


@dataclass(frozen=True)
class Momentum(Optimizer):
    """v ← μv + g;  θ ← θ − αv"""

    name = "momentum"
    memory = ("v",)
    momentum: float = 0.9

    def direction(self, here: Slope, state: State) -> tuple[Array, State]:
        velocity = self.momentum * state[0] + here.gradient
        return velocity, (velocity,)

    def stable_rate(self, steepness: float) -> float:
        return 2 * (1 + self.momentum) / steepness


@dataclass(frozen=True)
class Nesterov(Momentum):
    """v ← μv + g;  θ ← θ − α(g + μv)"""

    name = "nesterov"

    def direction(self, here: Slope, state: State) -> tuple[Array, State]:
        velocity, state = super().direction(here, state)
        return here.gradient + self.momentum * velocity, state

    def stable_rate(self, steepness: float) -> float:
        return super().stable_rate(steepness) / (1 + 2 * self.momentum)


@dataclass(frozen=True)
class Adagrad(Optimizer):
    """s ← s + g²;  θ ← θ − αg/(√s + ε)"""

    name = "adagrad"
    memory = ("s",)
    follows_scale = False
    epsilon = 1e-10

    def direction(self, here: Slope, state: State) -> tuple[Array, State]:
        squares = state[0] + here.gradient**2
        return here.gradient / (np.sqrt(squares) + self.epsilon * here.unit), (squares,)


@dataclass(frozen=True)
class Rmsprop(Optimizer):
    """s ← ρs + (1 − ρ)g²;  θ ← θ − αg/(√s + ε)"""

    name = "rmsprop"
    memory = ("s",)
    follows_scale = False
    restless = True
    epsilon = 1e-8
    rho: float = 0.99

    def direction(self, here: Slope, state: State) -> tuple[Array, State]:
        squares = self.rho * state[0] + (1 - self.rho) * here.gradient**2
        return here.gradient / (np.sqrt(squares) + self.epsilon * here.unit), (squares,)


@dataclass(frozen=True)
class Adam(Optimizer):
    """m ← β₁m + (1 − β₁)g;  v ← β₂v + (1 − β₂)g²;  θ ← θ − α·m̂/(√v̂ + ε)"""

    name = "adam"
    memory = ("m", "v")
    follows_scale = False
    epsilon = 1e-8
    beta1: float = 0.9
    beta2: float = 0.999

    def direction(self, here: Slope, state: State) -> tuple[Array, State]:
        mean = self.beta1 * state[0] + (1 - self.beta1) * here.gradient
        squares = self.beta2 * state[1] + (1 - self.beta2) * here.gradient**2
        m_hat, v_hat = self.intermediates(here, (mean, squares)).values()
        return m_hat / (np.sqrt(v_hat) + self.epsilon * here.unit), (mean, squares)

    def intermediates(self, here: Slope, state: State) -> dict[str, Array]:
        return {
            "m_hat": state[0] / (1 - self.beta1**here.step),
            "v_hat": state[1] / (1 - self.beta2**here.step),
        }


@dataclass(frozen=True)
class Newton(Optimizer):
    """θ ← θ − α·H⁺g"""

    name = "newton"
    needs_hessian = True
    follows_scale = False

    def direction(self, here: Slope, state: State) -> tuple[Array, State]:
        assert here.newton_step is not None
        return here.newton_step, state

    def stable_rate(self, steepness: float) -> float:
        return 2.0


OPTIMIZERS: dict[str, type[Optimizer]] = {
    rule.name: rule for rule in (Gd, Momentum, Nesterov, Adagrad, Rmsprop, Adam, Newton)
}


@cache
def constants_of(name: str) -> tuple[str, ...]:
    """The names of the settings that this optimiser takes."""
    return tuple(constant.name for constant in fields(OPTIMIZERS[name]))
