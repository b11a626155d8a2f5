"""Lesson 1: the loss of an example, the cost of a model, and the search for the lowest cost."""

from costlib.ui import shell
from costlib.ui.lessons import lines
from costlib.ui.lessons.family import family
from costlib.ui.lessons.frame import ending, opening, prose, section

t = shell.enter()
opening("loss_and_cost", t)

section("losses", t)
lines.losses(t)
prose("names", t("lesson.losses.names"))

section("bowl", t)
lines.bowl("bowl", t, lifts=False)

section("nudge", t)
lines.slope(t)

section("map", t)
lines.bowl("map", t, lifts=True)

section("descent", t)
lines.descent(t)

section("family", t)
family(t)
prose("networks", t("lesson.family.networks"))

ending("loss_and_cost", t, lines.descent_set_up)
