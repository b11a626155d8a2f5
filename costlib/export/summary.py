"""What the offline page says about a run, as HTML: its verdict and its equations."""

from functools import partial
from html import escape

from costlib.core.arrays import Array
from costlib.core.descent.run import Run
from costlib.core.diagnosis.cures import rerun
from costlib.core.diagnosis.diagnose import describe
from costlib.core.diagnosis.generalisation import overfitting
from costlib.text import Translator
from costlib.views.wording.outcome import equation_cards, in_table_lines


def verdict_html(run: Run, t: Translator, lines: Array | None) -> str:
    """`lines` numbers the rows of the user's table."""
    findings = "".join(
        f'<p class="finding {found.kind}">{escape(t(in_table_lines(found, run, lines)))}</p>'
        for found in filter(None, [*describe(run), overfitting(run, partial(rerun, run))])
    )
    return findings + equation_cards(run, t)
