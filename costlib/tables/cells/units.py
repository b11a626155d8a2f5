"""Which spellings name one unit, and which units the numbers of a column have."""

import re
import unicodedata
from dataclasses import dataclass

import numpy as np
import pyarrow.compute as pc

from costlib.tables.arrays import Mask, Strings

# The spellings of each unit are joined by bars, in lower case and without accents or a plural s.
_MULTIPLIERS = (
    "k|mil|thousand mi|milhao|milhoes|million|mn b|bi|bn|bilhao|bilhoes|billion tri|trillion"
    " lakh|lac crore|cr"
)
_UNITS = (
    "kg|quilo|kilo|kilogram|quilograma g|gr|gram|grama mg μg|mcg lb|pound|libra oz|ounce"
    " t|ton|tonne|tonelada m|metro|metre|meter cm|centimetro|centimetre|centimeter mm nm μm"
    " km|quilometro|kilometre|kilometer in|inch|inches|pol|polegada ft|foot|feet mile|milha"
    " m2 cm2 km2 m3 cm3|cc ha|hectare sqft|ft2 l|lt|litro|litre|liter ml gal|gallon"
    " ms s|sec|seg|second|segundo min|minute|minuto h|hr|hs|hour|hora dia|day semana|week"
    " mes|meses|month ano|year|yr °|grau|degree|deg °c °f km/h|kmh|kph mph m/s km/l|kmpl mpg rpm"
    " w|watt kw wh kwh v|volt mah hz khz ghz pa kpa hpa bar psi mmhg db bpm ppm cal kcal kj"
    " hp|bhp cv kb mb gb tb mbp px pt|ponto|point r$|brl|real|reais $|us$|u$|usd|dollar|dolar"
    "|dolares €|eur|euro"
)
_KEYS = {
    spelling: unit.split("|")[0]
    for unit in f"{_MULTIPLIERS} {_UNITS}".split()
    for spelling in unit.split("|")
}
_MULTIPLIER_KEYS = {unit.split("|")[0] for unit in _MULTIPLIERS.split()}
# Here a capital makes mega of milli.
_MILLI_OR_MEGA = re.compile(r"[mM](?i:w|wh|j|v|pa|hz)")
_PLURALS = ((r"oes$", "ao"), (r"ais$", "al"), (r"ns$", "m"), (r"(?<=\w{3})e?s$|(?<=\w{3})e$", ""))


def unit_key(unit: str) -> str:
    """The same for `Kg`, `kgs` and `quilos`, and for `quarto` and `quartos`."""
    joined = re.sub(r"(?<=[°º/]) |(?<=sq)\.? ", "", unit, flags=re.IGNORECASE)
    return " ".join(map(_word_key, joined.replace("º", "°").split()))


def _word_key(word: str) -> str:
    if _MILLI_OR_MEGA.fullmatch(word):
        return word[0] + word[1:].lower()
    letters = unicodedata.normalize("NFKD", word.rstrip(".")).casefold()
    plain = "".join(letter for letter in letters if not unicodedata.combining(letter))
    if known := _KEYS.get(plain) or (len(plain) > 2 and _KEYS.get(plain.removesuffix("s"))):
        return known
    for ending, singular in _PLURALS:
        plain = re.sub(ending, singular, plain)
    return plain


def is_known(unit: str) -> bool:
    return unit_key(unit) in _KEYS or bool(_MILLI_OR_MEGA.fullmatch(unit))


def is_multiplier(unit: str) -> bool:
    """`10K` is not ten of something, so a plain 950 beside it is not its like."""
    return any(word == "M" or _word_key(word) in _MULTIPLIER_KEYS for word in unit.split())


@dataclass(frozen=True)
class Units:
    """`names` has one spelling for each unit, the commonest first. `usual` marks its cells."""

    names: list[str]
    usual: Mask


def tally_units(written: Strings) -> Units:
    """`written` is each cell's unit, or empty."""
    tally = pc.value_counts(written).to_pylist()
    groups: dict[str, dict[str, int]] = {}
    for each in tally:
        if each["values"]:
            groups.setdefault(unit_key(each["values"]), {})[each["values"]] = each["counts"]
    ranked = sorted(groups.values(), key=lambda group: -sum(group.values()))
    # In a tie, anos names a column better than ano.
    names = [max((n, len(text), text) for text, n in group.items())[2] for group in ranked]
    usual = np.zeros(len(written), np.bool_)
    for spelling in ranked[0] if ranked else ():
        usual |= np.asarray(pc.equal(written, spelling))
    return Units(names, usual)
