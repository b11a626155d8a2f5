import numpy as np
import pytest
from sklearn.datasets import load_iris

from costlib.samples import SAMPLES, sample_table
from costlib.text import ENGLISH
from costlib.workspace import Workspace
from costlib.workspace.results.results import Results

# What each sample is there to show. The rest are healthy.
LESSON = {
    "faults": ["converged", "ignored_class"],
    "outliers": ["converged", "outliers"],
    "anscombe_3": ["converged", "outliers"],
    "separable": ["slow", "separable"],
    "iris": ["slow", "separable"],
}


@pytest.mark.parametrize("name", SAMPLES)
def test_each_sample_opens_on_what_it_is_there_to_show(name):
    workspace = Workspace.of_sample(name)
    findings = Results(workspace, ENGLISH).findings(workspace.settings)
    assert [finding.kind for finding in findings] == LESSON.get(name, ["converged"])


def test_published_data_matches_its_source():
    assert np.array_equal(sample_table("iris").frame.iloc[:, :4], load_iris().data)
    assert sample_table("penguins").frame["species"].value_counts().tolist() == [152, 124, 68]
    for number in range(1, 5):
        frame = sample_table(f"anscombe_{number}").frame
        assert np.polyfit(frame["x"], frame["y"], 1) == pytest.approx([0.5, 3], abs=0.003)
