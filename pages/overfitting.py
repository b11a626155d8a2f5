"""Lesson 5: overfitting, regularisation, and why accuracy is not the cost."""

from costlib.ui import shell
from costlib.ui.lessons import overfitting
from costlib.ui.lessons.frame import ending, opening, section

t = shell.enter()
opening("overfitting", t)

section("degree", t)
overfitting.degree(t)

section("tame", t)
overfitting.tame(t)

section("accuracy", t)
overfitting.accuracy(t)

ending("overfitting", t, overfitting.set_up)
