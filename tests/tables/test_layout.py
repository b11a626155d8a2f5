import pytest

from tests.tables.reading import cells, read, refusal, skipped, warnings

BODY = "5;2\n3;4\n9;7\n8;1\n"
XY = {"x": [5, 3, 9, 8], "y": [2, 4, 7, 1]}


@pytest.mark.parametrize(
    ("above", "line"),
    [
        ("Vendas, por loja, 2020\n\n", 3),
        ("Vendas;\n;\n", 3),
        ("LATITUDE:;-15,78\nUF:;DF\n", 3),
        ("Autor;Ana\nn;50\n\n", 4),
        ("# made by hand\n", 2),
    ],
)
def test_titles_are_left_out(above, line):
    table = read(above + "x;y\n" + BODY)
    assert cells(table) == XY
    assert table.dialect.header == line
    assert table.lines.tolist() == [line + 1, line + 2, line + 3, line + 4]


def test_every_line_left_out_has_its_reason():
    table = read(
        "Título\nx;y\nkg;(m)\n5;2\n\n3;4\nx;y\nRegião Sul\n9;7\n8;1\nFonte: IBGE\nNota;veja acima\n"
    )
    assert cells(table) == XY
    assert skipped(table) == [
        (1, 1, "title"),
        (3, 3, "units"),
        (5, 5, "blank"),
        (7, 7, "repeated_names"),
        (8, 8, "comment"),
        (11, 12, "footer"),
    ]


@pytest.mark.parametrize("units", ["kg;m", "(anos);R$ mil", "2020=100;in (%)", "-;-", "---;---"])
def test_a_row_of_units_is_left_out(units):
    table = read(f"x;y\n{units}\n{BODY}")
    assert (cells(table), skipped(table)) == (XY, [(2, 2, "units")])


def test_a_legend_with_a_number_in_it_is_not_data():
    legend = "Fonte: IBGE;\nLegenda;\n-;Zero absoluto\n0;Arredondado\nX;Inibido\n"
    assert cells(read("n;uf\n5;AC\n3;AL\n9;AM\n" + legend))["n"] == [5, 3, 9]


def test_without_a_header_no_row_is_lost():
    table = read("?;2\n" + BODY)
    assert cells(table) == {"x1": [None, 5, 3, 9, 8], "x2": [2, 2, 4, 7, 1]}
    assert table.dialect.header == 0


def test_stray_words_in_the_first_and_last_rows_are_gaps():
    table = read("nome,nota\nAna,faltou\nBia,7\nCaio,8\nDu,9\nZé,faltou\n")
    assert cells(table)["nota"] == [None, 7, 8, 9, None]


def test_a_long_gappy_end_is_not_a_footer():
    table = read("a;b;c\n" + "1;2;3\n" * 100 + "nota;;\n" + "4;5;6\n" * 300 + "7;;\n" * 300)
    assert table.frame["a"].sum() == 100 + 4 * 300 + 7 * 300


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("País;2019;2020\nA;1,5;2\nB;3;4\n", ["País", "2019", "2020"]),
        ("2019,2020,2021\n1,2,3\n4,5,6\n", ["2019", "2020", "2021"]),
        ("UF;Ano\n;2010;2022\nAC;733;830\nAL;3120;3127\n", ["UF", "2010", "2022"]),
        (
            '"Source","WDI",\n\n"Name","1960","1961",\n"A","","",\n"B","1.5","2",\n',
            ["Name", "1960", "1961"],
        ),
        (",0,1\n0,1.5,2\n1,2.5,3\n", ["(index)", "0", "1"]),
        ('"","a","b"\n"1",2,3\n"5",4,5\n', ["(index)", "a", "b"]),
        ('"a" "b"\n"1" 2.5 3\n"2" 3.5 4\n', ["(index)", "a", "b"]),
        (";IPC\n1991;61,9\n1992;65\n", ["x1", "IPC"]),
        ("b,,b,b (2),x2\n1,2,3,4,5\n", ["b", "x2 (2)", "b (3)", "b (2)", "x2"]),
        ('" Preço\n médio ",y\n1,2\n', ["Preço médio", "y"]),
        ("2010;2011\n2012;2014\n2013;2015\n", ["x1", "x2"]),
        ("p,x,s\ne,x,s\np,b,y\ne,b,y\n", ["x1", "x2", "x3"]),
    ],
)
def test_names(text, names):
    assert list(read(text).frame) == names


@pytest.mark.parametrize(
    "text", ["Ana;2000\nBia;3500\nCaio;120\n", "d;10;20\nA;1,5;2,5\nB;0,5;3,5\n"]
)
def test_a_first_row_that_could_be_either_is_pointed_out(text):
    assert warnings(read(text)) & {"header", "no_header"}


def test_a_chosen_header_overrides_the_guess():
    assert cells(read(BODY, header=2)) == {"3": [9, 8], "4": [7, 1]}
    assert cells(read("2019;2020\n" + BODY, header=0))["x1"] == [2019, 5, 3, 9, 8]
    assert refusal(BODY, header=9) == refusal("\n" + BODY, header=1) == "no_such_header"


def test_a_row_with_a_cell_too_many_is_left_out_and_one_too_few_pointed_out():
    table = read("x,y\n1,2\n3,4,5\n6\n7,8\n9,1\n")
    assert cells(table) == {"x": [1, 6, 7, 9], "y": [2, None, 8, 1]}
    assert skipped(table) == [(3, 3, "too_long")]
    assert warnings(table) == {"ragged", "uneven"}


def test_spaces_cannot_show_which_cell_is_missing():
    table = read("x y z\n1 2 3\n4   6\n7 8 9\n")
    assert cells(table)["y"] == [2, 8]
    assert warnings(table) == {"ragged"}


def test_unquoted_decimal_commas_in_a_comma_file_are_never_silent():
    assert refusal("x,y\n1,5,2,3\n2,5,3,1\n") == "ragged"
    assert "row_names" in warnings(read("x,y\n1,2,5\n2,3,7\n"))


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("uf;n\nAC;1\nAL;2\nTotal;3\n", (2,)),
        ("x;y\n1;2\n3;4\nTOTAL da AMOSTRA:;6\n", (2,)),
        ("x;y\n1;2\n3;4\n4;9\nMédia;5\n", (3,)),
        ("uf;a;b\nBrasil;14;26\nAC;2;5\nAL;3;6\nAM;4;7\nAP;5;8\n", (0,)),
        ("renda;n\nmédia;1\nalta;2\nbaixa;4\nalta;2\nmédia;5\n", ()),
    ],
)
def test_totals_are_kept_and_pointed_out(text, rows):
    table = read(text)
    assert len(table.frame) == text.count("\n") - 1
    assert table.total_rows == rows
    assert ("totals" in warnings(table)) == bool(rows)


def test_dropping_a_total():
    table = read("uf;n\nAC;1\nTotal;3\nAL;2\n")
    rest = table.without_rows(table.total_rows)
    assert cells(rest) == {"uf": ["AC", "AL"], "n": [1, 2]}
    assert (rest.lines.tolist(), rest.frame.index.tolist()) == ([2, 4], [0, 1])
    assert (rest.total_rows, rest.notes, skipped(rest)) == ((), (), [(3, 3, "dropped")])
