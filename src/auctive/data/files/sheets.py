"""Reading workbooks: xlsx, xls and ods."""

import io
import re
import zipfile
import zlib
from collections.abc import Callable

import fastexcel
import polars as pl

from auctive.data.files import grid, limits
from auctive.data.files.digits import undoubted
from auctive.errors import AuctiveError, unknown


def read_workbook(data: bytes, sheet: str | None) -> pl.DataFrame:
    try:
        if data.startswith(b"PK"):
            _check_size(zipfile.ZipFile(io.BytesIO(data)))
        book = fastexcel.read_excel(data)
        return _table(book, _chosen(book, sheet))
    except (fastexcel.FastExcelError, zipfile.BadZipFile, zlib.error) as error:
        raise AuctiveError(
            "it is damaged, has a password, or is not a workbook. Save it again as xlsx or CSV."
        ) from error


def _check_size(archive: zipfile.ZipFile) -> None:
    limits.check_bytes(sum(member.file_size for member in archive.infolist()))
    for name in archive.namelist():
        if name.startswith("xl/worksheets/") and name.endswith(".xml"):
            with archive.open(name) as part:
                corner = re.search(rb'<dimension ref="\w+:([A-Z]+)(\d+)"', part.read(4096))
            if corner:
                width = sum((c - 64) * 26**k for k, c in enumerate(reversed(corner[1])))
                if width * int(corner[2]) > limits.MOST_SHEET_CELLS:
                    raise AuctiveError(
                        f"a sheet reaches cell {(corner[1] + corner[2]).decode()}, past the limit "
                        f"of {limits.MOST_SHEET_CELLS:,} cells. Delete any stray cells."
                    )


def _chosen(book: fastexcel.ExcelReader, wanted: str | None) -> fastexcel.ExcelSheet:
    """The sheet that is named, or else the one with the data: notes often come before it."""
    names = book.sheet_names
    if wanted is not None:
        alike = [name for name in names if name.strip().casefold() == wanted.strip().casefold()]
        if not alike:
            raise unknown("sheet", wanted, names)
        names = alike[:1]
    sheets = [book.load_sheet(name, header_row=None, dtypes="string") for name in names]
    sheets = [sheet for sheet in sheets if sheet.visible == "visible"] or sheets
    tables = [sheet for sheet in sheets if sheet.width > 1 and sheet.height > 1]
    largest = max(sheets, key=lambda sheet: sheet.width * sheet.height)
    if tables and tables[0] is not largest:
        listed = ", ".join(f"{s.name!r} ({s.height:,} rows)" for s in sheets if s.height)
        raise AuctiveError(f"it has several sheets: {listed}. Name one with --sheet (sheet=).")
    return largest


def _table(book: fastexcel.ExcelReader, sheet: fastexcel.ExcelSheet) -> pl.DataFrame:
    texts = sheet.to_polars()
    if texts.select(pl.all().str.contains(r"^-?(0|[0-9]+\.[0-9]+)$").any()).to_numpy().any():
        # As text, numbers come rounded to nine places.
        floats = book.load_sheet(sheet.name, header_row=None, dtypes="float").to_polars()
        texts = pl.DataFrame(list(map(_exact, texts, floats)))
    start, named = grid.find_header(texts.head(grid.HEAD).rows())
    grid.remark_on_title(texts.head(start).rows())
    body = texts.slice(start + named).select(_without_padding(pl.col(c)) for c in texts.columns)
    return undoubted(
        grid.table_from(texts.row(start) if named else None, body), _stored(book, sheet.name)
    )


def _stored(book: fastexcel.ExcelReader, name: str) -> Callable[[pl.Series], bool]:
    def as_numbers(series: pl.Series) -> bool:
        # Only a number, and no text, can be loaded as a truth value.
        texts, truths = (
            book.load_sheet(name, header_row=None, dtypes=dtype).to_polars()
            for dtype in ("string", "boolean")
        )
        numbers = pl.concat([t.filter(b.is_not_null()) for t, b in zip(texts, truths, strict=True)])
        return series.drop_nulls().is_in(numbers.implode()).all()

    return as_numbers


def _exact(text: pl.Series, number: pl.Series) -> pl.Series:
    rounded = (text.cast(pl.Float64, strict=False) != number) & number.is_finite()
    return number.cast(pl.String).zip_with(rounded.fill_null(False), text).alias(text.name)


def _without_padding(text: pl.Expr) -> pl.Expr:
    """A workbook gives every day a time, and every time a day."""
    days = text.str.contains(r"^[0-9-]{10} 00:00:00$").sum()
    moments = text.str.contains(r"^[0-9-]{10} [0-9:.]{8,}$").sum()
    shorter = pl.when(days == moments).then(text.str.replace(r"^([0-9-]{10}) 00:00:00$", "$1"))
    return shorter.otherwise(text).str.replace(r"^1899-12-31 ([0-9:.]+)$", "$1")
