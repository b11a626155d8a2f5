import json

import pytest

from tests.recordings.record import FIXTURE, NAMES, summary_of

RECORDED = json.loads(FIXTURE.read_text("utf-8"))


@pytest.mark.parametrize("name", NAMES)
def test_a_sample_or_set_up_gives_what_was_recorded(name):
    found, recorded = summary_of(name), dict(RECORDED[name])
    assert found.pop("first costs") == pytest.approx(recorded.pop("first costs"), rel=1e-6)
    assert found == recorded
