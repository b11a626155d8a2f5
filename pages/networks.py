"""Lesson 6: a small network, under the same cost, on a landscape that is no bowl."""

from costlib.ui import shell
from costlib.ui.lessons import backprop, networks
from costlib.ui.lessons.frame import ending, opening, section

t = shell.enter()
opening("networks", t)

section("xor", t)
networks.xor(t)

section("same", t)
networks.same_cost(t)

section("backprop", t)
backprop.one_example(t)

section("valleys", t)
networks.valleys(t)

ending("networks", t, networks.set_up)
