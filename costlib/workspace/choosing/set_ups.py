"""Ready set-ups, each of which shows one idea. Their words are under `set_up.<name>`."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from costlib.text import ENGLISH
from costlib.workspace.choosing.families import ready_function
from costlib.workspace.choosing.presets import preset
from costlib.workspace.results.results import Results
from costlib.workspace.workspace import Workspace


@dataclass(frozen=True)
class SetUp:
    sample: str
    settings: Mapping[str, object] = field(default_factory=dict)
    #: The ready comparison, for an idea that takes more than one run.
    preset: str | None = None
    #: The views that show it best: on the page, and on a projector or in a course page.
    panels: tuple[str, ...] = ()
    few_panels: tuple[str, ...] = ()

    @property
    def page(self) -> str:
        return "compare" if self.preset else "explorer"

    def workspace(self) -> Workspace:
        made = Workspace.of_sample(self.sample).with_settings(**self.settings)
        if not self.preset:
            return made
        return made.with_comparison(preset(self.preset, Results(made, ENGLISH)), self.preset)


_WITH_THE_LOSS = ("fit", "loss", "curve", "contour")
_ON_A_CURVE = None, ("slope", "steps"), ("slope",)
SET_UPS = {
    "parabola": SetUp(
        "function", ready_function("parabola") | {"learning_rate": 0.1, "steps": 50}, *_ON_A_CURVE
    ),
    "two_dips": SetUp(
        "function", ready_function("two_dips") | {"learning_rate": 0.01, "steps": 60}, *_ON_A_CURVE
    ),
    "high_rate": SetUp("line", {"learning_rate": 0.51, "steps": 20}),
    "narrow_valley": SetUp("anscombe_1", {"standardize": False}),
    "outlier": SetUp("outliers", preset="mse_mae", few_panels=("fit", "curve")),
    "separable": SetUp("separable", {"steps": 1000}, few_panels=("fit", "curve")),
    "quantile": SetUp("deliveries", {"tau": 0.9}, None, _WITH_THE_LOSS, ("fit", "loss")),
    "poisson": SetUp("ice_creams", few_panels=("fit", "contour")),
    "hinge": SetUp("margin", {}, None, _WITH_THE_LOSS, ("fit", "loss")),
    "overfitting": SetUp(
        "wave",
        {"degree": 12, "held_out": 0.4, "optimizer": "newton", "learning_rate": 0.04},
        panels=("fit", "degree", "curve", "residuals"),
        few_panels=("fit", "degree"),
    ),
    "penalties": SetUp("marks", {}, "penalties", ("shape", "weights"), ("shape",)),
    "network": SetUp("xor", {}, None, ("fit", "network", "curve", "contour"), ("fit", "network")),
    "two_valleys": SetUp(
        "s_curve", {"learning_rate": 0.06, "steps": 2000}, few_panels=("contour",)
    ),
    "rare_class": SetUp(
        "faults",
        panels=("fit", "threshold", "confusion", "roc"),
        few_panels=("threshold", "confusion"),
    ),
}
