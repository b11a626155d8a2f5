"""Lesson 3: cross-entropy, from one flower to a softmax trained on the Iris data."""

from costlib.ui import shell
from costlib.ui.lessons import flowers
from costlib.ui.lessons.frame import ending, opening, section
from costlib.views.lessons.training import iris_workspace

t = shell.enter()
opening("cross_entropy", t)

section("flower", t)
flowers.flower(t)

section("base", t)
flowers.bases(t)

section("soft", t)
flowers.soft(t)

section("table", t)
flowers.table(t)

section("training", t)
flowers.training(t)

ending("cross_entropy", t, iris_workspace)
