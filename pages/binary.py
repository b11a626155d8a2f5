"""Lesson 4: binary cross-entropy, and why a classifier is not trained on MSE."""

from costlib.core.costs.losses import cost
from costlib.ui import shell
from costlib.ui.lessons import photos
from costlib.ui.lessons.frame import ending, opening, section

t = shell.enter()
opening("binary", t)

section("cat", t)
photos.cat(t)

section("sure", t, tenfold=t.number(cost("binary_cross_entropy", [1], [0.1]), places=4))
photos.confidence(t)

section("photos", t)
photos.photos(t)

section("pair", t)
photos.two_classes(t)

section("plateau", t)
photos.plateau(t)

ending("binary", t, photos.plateau_set_up)
