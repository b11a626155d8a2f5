"""Shows why an answer differs, with a way to adopt a convention that explains it."""

from functools import partial
from html import escape

import streamlit as st

from costlib.text import Translator
from costlib.ui.controls.widgets import action
from costlib.ui.session import state
from costlib.views.homework import Explanation


def show_explanation(explanation: Explanation, name: str, t: Translator) -> None:
    with st.container(key=f"reason-{name}"):
        for finding in explanation.findings:
            st.markdown(t(finding.message))
            if finding.fix:
                label = t("homework.use_rate" if finding.kind == "rate" else "homework.switch")
                adopt = partial(state.apply_cure, **finding.fix)
                action(label, f"switch-{name}-{finding.kind}", adopt, icon=":material/swap_horiz:")
        if explanation.parting:
            whose = t("homework.yours"), t("homework.ours")
            pairs = zip(whose, explanation.parting, strict=True)
            rows = "".join(f"<dt>{escape(who)}</dt><dd>{escape(line)}</dd>" for who, line in pairs)
            st.html(f'<dl class="cs-parting">{rows}</dl>')
