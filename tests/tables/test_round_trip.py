"""Random tables, written by Python's csv module in random dialects, read back exactly."""

import csv
import io
import random

import pytest

from costlib.tables import SEPARATORS
from tests.seeds import seeds
from tests.tables.reading import cells, read, warnings

NAMES = ["área", "preço médio", "y", "Temp (°C)", "renda, bruta", "n;total", "% urbana", "peso"]
LABELS = ["sim", "não", "São Paulo", "a, b", "c; d", 'tela de 5"', "x|y", "Iris-setosa"]
TITLES = ["Relatório de vendas", "Tabela 12 - População, por município", "Período: 2021"]
FOOTNOTES = ["Fonte: IBGE, Censo 2010", "* valores estimados"]
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "cp1252"]


def number_column(rng, rows, decimal, gap):
    places, scale = rng.choice([0, 1, 2, 3, 6]), 10 ** rng.randint(0, 7)
    grouping = rng.choice(["", "", ","])
    dress = rng.choice(["{}", "{}", "{}", "R$ {}", "{}%"])
    marks = str.maketrans(".,", ",." if decimal == "," else ".,")
    values, written = [], []
    for row in range(rows):
        plain = f"{rng.uniform(-0.2, 1) * scale:{grouping}.{places}f}"
        missing = row % 5 == 3 and rng.random() < 0.5
        values.append(None if missing else float(plain.replace(",", "")))
        written.append(gap if missing else dress.format(plain.translate(marks)))
    return values, written


def random_file(rng):
    separator, decimal = rng.choice(SEPARATORS), rng.choice(".,")
    rows, width = rng.choice([4, 9, 30, 450]), rng.randint(2, 6)
    gap = rng.choice(["NA", "?", "#N/D"] + [""] * (separator != " "))
    columns = [number_column(rng, rows, decimal, gap) for _ in range(width)]
    # One column without gaps keeps a row from being blank.
    labels = rng.choices(LABELS, k=rows)
    whole = [rng.randint(3, 999) for _ in range(rows)]
    columns[rng.randrange(width)] = rng.choice([(labels, labels), (whole, whole)])
    names = rng.sample(NAMES, width) if rng.random() < 0.75 else None

    file, line_end = io.StringIO(), rng.choice(["\n", "\r\n", "\r"])
    quoting = rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
    writer = csv.writer(file, delimiter=separator, lineterminator=line_end, quoting=quoting)
    padding = [""] * (separator != " " and rng.random() < 0.2)
    header = 0
    if names:
        titles = rng.sample(TITLES, rng.choice([0, 0, 1, 2]))
        header = len(titles) + 1
        file.writelines(title + line_end for title in titles)
        writer.writerow(names + padding)
    for row in zip(*(written for _, written in columns), strict=True):
        writer.writerow([*row, *padding])
        file.write(line_end * (rng.random() < 0.03))
    if names and rng.random() < 0.3:
        file.writelines(line_end + note for note in FOOTNOTES)
    names = names or [f"x{place + 1}" for place in range(width)]
    expected = {name: values for name, (values, _) in zip(names, columns, strict=True)}
    return file.getvalue().encode(rng.choice(ENCODINGS)), expected, decimal, header


@pytest.mark.parametrize("seed", seeds(300, few=30))
def test_a_table_reads_back_exactly_or_says_which_guess_to_correct(seed):
    data, expected, decimal, header = random_file(random.Random(seed))
    doubts = warnings(read(data))
    table = read(
        data,
        decimal=decimal if "decimal_unsettled" in doubts else None,
        header=header if "header" in doubts else None,
    )
    assert cells(table) == expected
