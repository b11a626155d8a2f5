"""Workspaces that hold a comparison, for tests of the Compare page."""

from costlib.text import ENGLISH
from costlib.workspace import Workspace
from costlib.workspace.choosing.presets import preset
from costlib.workspace.results.results import Results


def ready(sample, name):
    workspace = Workspace.of_sample(sample)
    return workspace.with_comparison(preset(name, Results(workspace, ENGLISH)), name)


def own(sample, *runs):
    """Each run is given by how it differs from the sample's settings."""
    workspace = Workspace.of_sample(sample)
    return workspace.with_comparison(tuple(workspace.settings.changed(**run) for run in runs))


def rates(sample, *values):
    return own(sample, *({"optimizer": "gd", "learning_rate": value} for value in values))
