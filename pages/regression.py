"""Lesson 2: MSE against MAE, and the 2 in 1/(2m)."""

from costlib.ui import shell
from costlib.ui.lessons import lines, robustness
from costlib.ui.lessons.frame import ending, opening, prose, section

t = shell.enter()
opening("regression", t)

section("squares", t)
lines.squares(t)

section("outlier", t)
robustness.outlier(t)

section("constant", t)
robustness.constant(t)
prose("choice", t("lesson.constant.choice"))

section("asking", t)
robustness.quantile(t)

section("half", t)
robustness.half(t)

ending("regression", t, robustness.outlier_set_up)
