"""Files in each format, for the tests and the benchmarks."""

import io
import zipfile
from xml.sax.saxutils import escape

import pyarrow as pa
import pyarrow.parquet as pq
import xlwt

_ODS_SPACES = " ".join(
    f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
    for name in ("office", "table", "text")
)


def zipped(files, method=zipfile.ZIP_DEFLATED):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", method, compresslevel=1) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return file.getvalue()


def xls(merges=(), style=xlwt.Style.default_style, **sheets):
    """Each merge is the first row, last row, first column and last column, on the first sheet."""
    book, file = xlwt.Workbook(), io.BytesIO()
    for name, rows in sheets.items():
        sheet = book.add_sheet(name)
        for at, row in enumerate(rows):
            for place, value in enumerate(row):
                if value is not None:
                    sheet.write(at, place, value, style)
    book.get_sheet(0).merged_ranges.extend(merges)
    book.save(file)
    return file.getvalue()


def ods_cell(value, attributes=""):
    if value is None:
        return f"<table:table-cell {attributes}/>"
    kind = "string" if isinstance(value, str) else f'float" office:value="{value!r}'
    opening = f'<table:table-cell {attributes} office:value-type="{kind}">'
    return f"{opening}<text:p>{escape(str(value))}</text:p></table:table-cell>"


def ods_row(*cells, repeated=1):
    """A cell is its XML, or else its value."""
    xml = "".join(each if str(each).startswith("<") else ods_cell(each) for each in cells)
    return f'<table:table-row table:number-rows-repeated="{repeated}">{xml}</table:table-row>'


def ods(manifest="<manifest/>", **sheets):
    """Each sheet is a list of `ods_row`s."""
    tables = "".join(
        f'<table:table table:name="{name}">{"".join(rows)}</table:table>'
        for name, rows in sheets.items()
    )
    body = f"<office:body><office:spreadsheet>{tables}</office:spreadsheet></office:body>"
    content = f"<office:document-content {_ODS_SPACES}>{body}</office:document-content>"
    return zipped(
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "META-INF/manifest.xml": manifest,
            "content.xml": content,
        }
    )


def parquet(columns, **options):
    file = io.BytesIO()
    pq.write_table(pa.table(columns), file, **options)
    return file.getvalue()


def arff(frame):
    kinds = {name: "numeric" if frame[name].dtype.kind in "if" else "string" for name in frame}
    heading = "".join(f"@attribute {name} {kind}\n" for name, kind in kinds.items())
    rows = frame.to_csv(index=False, header=False, quoting=2, lineterminator="\n")
    return f"@relation r\n{heading}@data\n{rows}".encode()
