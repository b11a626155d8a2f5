"""Ready set-ups, each of which shows one idea. Their words are under `set_up.<name>`."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from costlib.text import ENGLISH
from costlib.workspace.presets import preset
from costlib.workspace.results import Results
from costlib.workspace.workspace import Workspace


@dataclass(frozen=True)
class SetUp:
    sample: str
    settings: Mapping[str, object] = field(default_factory=dict)
    #: The ready comparison, for an idea that takes more than one run.
    preset: str | None = None
    #: Those that show it best, where not the usual ones of a projector or a course page.
    panels: tuple[str, ...] = ()

    @property
    def page(self) -> str:
        return "compare" if self.preset else "explorer"

    def workspace(self) -> Workspace:
        made = Workspace.of_sample(self.sample).with_settings(**self.settings)
        if not self.preset:
            return made
        return made.with_comparison(preset(self.preset, Results(made, ENGLISH)), self.preset)


SET_UPS = {
    "high_rate": SetUp("line", {"learning_rate": 0.51, "steps": 20}),
    "narrow_valley": SetUp("anscombe_1", {"standardize": False}),
    "outlier": SetUp("outliers", preset="mse_mae", panels=("fit", "curve")),
    "separable": SetUp("separable", {"steps": 1000}, panels=("fit", "curve")),
    "quantile": SetUp("deliveries", {"tau": 0.9}, panels=("fit", "loss")),
    "poisson": SetUp("ice_creams", panels=("fit", "contour")),
    "hinge": SetUp("margin", panels=("fit", "loss")),
}
