"""Seeded made-up data. `RandomState` is used because NumPy promises never to change its stream."""

import numpy as np
import pandas as pd
from numpy.random import RandomState

from costlib.core.arrays import Array


def line() -> pd.DataFrame:
    random = RandomState(11)
    age = np.sort(2.8 * random.beta(0.7, 2.1, 30))
    price = 82 - 27 * age + random.normal(0, 6, 30)
    return pd.DataFrame({"car_age": age.round(2), "price": price.round(1)})


def outliers() -> pd.DataFrame:
    random = RandomState(4)
    area = np.sort(random.uniform(35, 160, 30))
    price = 40 + 3.2 * area + random.normal(0, 18, 30)
    price[[17, 22, 28]] -= (270, 350, 390)
    return pd.DataFrame({"area": area.round(), "price": price.round()})


def curve() -> pd.DataFrame:
    random = RandomState(2)
    x = np.sort(random.uniform(-2.4, 2.4, 45))
    y = 0.6 * x**3 - 2 * x + 1 + random.normal(0, 0.45, 45)
    return pd.DataFrame({"x": x.round(2), "y": y.round(2)})


def deliveries() -> pd.DataFrame:
    random = RandomState(7)
    distance = np.sort(random.uniform(0.5, 12, 60))
    minutes = 10 + 1.5 * distance + distance * random.gamma(2, 0.8, 60)
    return pd.DataFrame({"distance": distance.round(1), "minutes": minutes.round()})


def ice_creams() -> pd.DataFrame:
    random = RandomState(9)
    temperature = np.sort(random.uniform(8, 36, 45))
    sold = random.poisson(np.exp(0.12 * temperature - 1.1))
    return pd.DataFrame({"temperature": temperature.round(1), "sold": sold})


def wave() -> pd.DataFrame:
    random = RandomState(54)
    x = np.linspace(-1, 1, 24) + random.uniform(-0.03, 0.03, 24)
    return pd.DataFrame(
        {"x": x.round(2), "y": (np.sin(3 * x) + random.normal(0, 0.22, 24)).round(2)}
    )


def marks() -> pd.DataFrame:
    random = RandomState(16)
    study, sleep = random.uniform(0, 10, 40).round(1), random.uniform(4, 9, 40).round(1)
    shoe_size, siblings = random.randint(35, 45, 40), random.poisson(1.3, 40)
    mark = (0.5 * study + 0.5 * sleep + random.normal(0, 1.1, 40)).round(1)
    columns = {"study": study, "shoe_size": shoe_size, "sleep": sleep, "siblings": siblings}
    return pd.DataFrame({**columns, "mark": mark})


def faults() -> pd.DataFrame:
    random = RandomState(2)
    faulty = (random.permutation(200) < 14).astype(int)
    return pd.DataFrame(
        {"vibration": random.normal(4 + 1.5 * faulty, 1).round(2), "faulty": faulty}
    )


def margin() -> pd.DataFrame:
    return _clouds(RandomState(12), [(3.2, 6.2), (6.6, 3.6)], spread=1.15, each=25)


def overlapping() -> pd.DataFrame:
    random = RandomState(5)
    hours = np.sort(random.uniform(0, 12, 40))
    passed = hours + random.logistic(0, 1.3, 40) > 5
    return pd.DataFrame({"study": hours.round(1), "passed": passed.astype(int)})


def separable() -> pd.DataFrame:
    return _clouds(RandomState(3), [(3, 6.5), (6.8, 3.4)], spread=0.95, each=25)


def blobs() -> pd.DataFrame:
    return _clouds(RandomState(8), [(3, 3.5), (7, 3.8), (5, 7)], spread=1.25, each=30)


def rings() -> pd.DataFrame:
    random = RandomState(6)
    radius = np.repeat([1.2, 3.0], 45) + random.normal(0, 0.55, 90)
    angle = random.uniform(0, 2 * np.pi, 90)
    x1, x2 = (radius * np.cos(angle)).round(2), (radius * np.sin(angle)).round(2)
    return pd.DataFrame({"x1": x1, "x2": x2, "class": np.repeat(["A", "B"], 45)})


def xor() -> pd.DataFrame:
    random, corners = RandomState(1), np.repeat([(-1, -1), (1, 1), (-1, 1), (1, -1)], 30, axis=0)
    return _two_classes(random.normal(corners, 0.33))


def moons() -> pd.DataFrame:
    random = RandomState(2)
    angle = random.uniform(0, np.pi, 120)
    arc = np.column_stack([np.cos(angle), np.sin(angle)])
    return _two_classes(random.normal(np.vstack([arc[:60], (1, 0.5) - arc[60:]]), 0.1))


def circles() -> pd.DataFrame:
    random = RandomState(3)
    angle, radius = random.uniform(0, 2 * np.pi, 120), np.repeat([1, 2], 60)
    return _two_classes(random.normal(_polar(radius, angle), 0.15))


def spiral() -> pd.DataFrame:
    random, along = RandomState(4), np.tile(np.linspace(0.15, 1, 80), 2)
    arms = _polar(3 * along, 2.6 * np.pi * along + np.repeat([0, np.pi], 80))
    return _two_classes(random.normal(arms, 0.07))


def growth() -> pd.DataFrame:
    random, day = RandomState(5), np.arange(0, 61, 2)
    height = 180 / (1 + np.exp(-0.14 * (day - 28))) + random.normal(0, 2, len(day))
    return pd.DataFrame({"day": day, "height": height.round(1)})


def s_curve() -> pd.DataFrame:
    random, x = RandomState(6), np.linspace(-2, 2, 21)
    return pd.DataFrame(
        {"x": x.round(1), "y": random.normal(1.5 * np.tanh(1.5 * x), 0.15).round(2)}
    )


def nothing() -> pd.DataFrame:
    """Holds the place of the data while a bare function is descended."""
    return pd.DataFrame({"x": [0.0], "y": [0.0]})


def _polar(radius: Array, angle: Array) -> Array:
    return np.column_stack([radius * np.cos(angle), radius * np.sin(angle)])


def _two_classes(points: Array) -> pd.DataFrame:
    """The first half is A."""
    x1, x2 = points.round(2).T
    return pd.DataFrame({"x1": x1, "x2": x2, "class": np.repeat(["A", "B"], len(x1) // 2)})


def _clouds(
    random: RandomState, centres: list[tuple[float, float]], spread: float, each: int
) -> pd.DataFrame:
    points = random.normal(np.repeat(centres, each, axis=0), spread).round(2)
    labels = np.repeat(list("ABC")[: len(centres)], each)
    return pd.DataFrame({"x1": points[:, 0], "x2": points[:, 1], "class": labels})
