"""Cells that are not numbers and not labels: gaps, dates, units and the marks of a footnote."""

import re

# Exact in a column of labels, where Na may be sodium and None an answer.
LABEL_GAP = r"|NA|<NA>|[Nn]/[AaDd]|NaN|nan|NaT|NULL|null|\?+|[-–—−]+|\.+|…|#[A-ZÚ/0]+[!?]|#N/[AD]"
NUMBER_GAP = rf"(?i:{LABEL_GAP}|none|nil|missing|n\.?[ad]\.?|s/[di]|\\N|#N/DISP)"
# What a register says in place of a mark.
ABSENCE = (
    r"(?i:falt(ou|a)|ausente|doente|dispensad[oa]|desist(iu|ente)|trancou|transferid[oa]|atestado"
    r"|(n[aã]o|sem) [a-zà-ÿ]+|abs(ent)?|sick|ill|excused|missed|withdr[ae]wn?|no[- ]show|dn[fs])"
)
DASH = r"[-–—−]"

MONTH = (
    r"(?:jan|feb|fev|mar|apr|abr|may|mai|jun|jul|aug|ago|sep|set|oct|out|nov|dec|dez)"
    r"(?:uary|eiro|ruary|ereiro|ch|ço|il|o|e|ho|y|ust|sto|t?ember|embro|ober|ubro)?\.?"
)
_TIME = r"(?:\d{1,3}:\d\d(?::\d\d(?:[.,]\d+)?)?(?: ?[ap]m)?|\d\d?h\d\d|\d{4} utc)"
_DAY = (
    r"(?:\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.](?:\d\d|\d{4})"
    r"|(?:19|20)\d\d[-/](?:0[1-9]|1[0-2])|(?:0[1-9]|1[0-2])/(?:19|20)\d\d"
    rf"|(?:\pL+(?:-feira)?, )?\d\d?(?:[-/ ]| de ){MONTH}(?:(?:[-/ ]| de )\d{{2,4}})?"
    rf"|{MONTH}(?:[-/ ]| de | \d\d?, )\d{{2,4}}|\d{{4}}[-/ ]{MONTH}|\d{{4}}[- ]?[qtm]\d\d?)"
)
DATE = rf"(?i:(?:{_DAY}(?:,?[ t]{_TIME})?|{_TIME})(?: ?(?:z|utc|[-+]\d\d:?\d\d))?)"

_UNIT = re.compile(
    r"[(\[].*[)\]]|(in|em) .*|\d+ ?= ?100|-|units?|unidades?|anos|years?|dias|days|reais|min"
    r"|[\d ]*(%|[°º].?|\w{0,2}\$|€)( mil\w*| a\.[am]\.|/\w+)?"
    r"|horas|hours|metros|litros|pontos|hab|ha|ton|mol|rad|ppm|usd|brl|eur|kcal|mmhg"
    r"|[kcmµnh]?(m|g|s|l|n|j|w|wh|v|a|k|h|t|pa|hz)[23²³]?(/\S{1,5})?",
    re.IGNORECASE,
)
_ANNOTATION = re.compile(
    r"#.+|(?!tota|soma).*:|(fontes?|sources?|fuente|quelle|notas?|notes?|obs\.?|observaç\w+) ?:.*",
    re.I | re.S,
)
_FOOTNOTE = re.compile(r"(fontes?|sources?|fuente|quelle|notas?|notes?|legenda)\b|_{3}|©", re.I)


def is_unit(text: str) -> bool:
    return bool(_UNIT.fullmatch(text))


def is_annotation(first_cell: str) -> bool:
    """A comment, or the label of a fact about the file, such as `Latitude:`."""
    return bool(_ANNOTATION.fullmatch(first_cell)) and not re.fullmatch(LABEL_GAP, first_cell)


def opens_footnotes(first_cell: str) -> bool:
    return bool(_FOOTNOTE.match(first_cell))
