"""Numbers as people write them: `1.234,50`, `$12.50`, `3.2M`, `(0.5)`."""

import unicodedata
from collections.abc import Sequence
from contextlib import suppress

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from stock_news.errors import UserError
from stock_news.ingest.quality import Notes
from stock_news.ingest.reader import Batch, matches

_CURRENCY = r"[A-Z]{0,2}\p{Sc}|\b(USD|EUR|GBP|GBX|GBp|JPY|CHF|CAD|AUD|HKD|CNY|INR|SEK)\b"
_PARTS = (
    r"^(?P<before>[-+(]?)(?P<digits>[\d.,]*\d[.,]?)(?P<power>[eE][-+]?\d+)?"
    r"(?P<unit>[A-Za-z%]*)(?P<after>[-)]?)$"
)
_UNITS = {
    "": 1.0,
    "%": 0.01,
    "k": 1e3,
    "m": 1e6,
    "mn": 1e6,
    "mio": 1e6,
    "b": 1e9,
    "bn": 1e9,
    "mrd": 1e9,
}
# Digits that make sense with a decimal point, and with a decimal comma. `1,234` fits both.
_POINT = r"^(\d*|[1-9]\d{0,2}(,\d{2,3})*,\d{3})(\.\d*)?$"
_COMMA = r"^(\d*|[1-9]\d{0,2}(\.\d{3})+)(,\d*)?$"
_NO_VALUE = r"^([-–—.?]*|[A-Z]|(?i:n\.?a\.?|none|null|nan|-?inf(inity)?)|#.*)$"


def read_numbers(
    batch: Batch, columns: Sequence[str], decimal: str | None, notes: Notes
) -> dict[str, np.ndarray]:
    """Each of `columns` as floats, NaN where it is blank, unreadable or absent."""
    numbers = {column: np.full(len(batch), np.nan) for column in columns}
    present = [column for column in columns if column in batch]
    plain = decimal != "comma" and all(origin.delimiter != ";" for origin in batch.origins)
    written = {}
    for column in present:
        cells = batch.cells[column]
        if not (pa.types.is_primitive(cells.type) or pa.types.is_decimal(cells.type)):
            written[column] = cells = batch.text(column)
            if not plain:
                continue
        with suppress(pa.ArrowInvalid, pa.ArrowNotImplementedError):
            numbers[column] = cells.cast(pa.float64(), safe=False).to_numpy()
            if column in written:
                written[column] = None
            continue
        written[column] = batch.text(column)
    if any(
        cells is not None and pc.any(pc.match_substring(cells, ",")).as_py()
        for cells in written.values()
    ):
        written = {column: batch.text(column) for column in written}  # `1.234` may be thousands
    pending = {column: cells for column, cells in written.items() if cells is not None}
    numbers |= _read_written(batch, pending, decimal, notes)
    return {name: np.where(np.isfinite(values), values, np.nan) for name, values in numbers.items()}


def _read_written(
    batch: Batch, columns: dict[str, pa.ChunkedArray], decimal: str | None, notes: Notes
) -> dict[str, np.ndarray]:
    readings = {column: _both_readings(cells) for column, cells in columns.items()}
    by_point, by_comma = np.zeros((2, len(batch.origins)), int)
    for point, comma in readings.values():
        by_point += batch.per_file(np.isnan(comma) & ~np.isnan(point))
        by_comma += batch.per_file(np.isnan(point) & ~np.isnan(comma))
    unsettled = by_point == by_comma
    uses_comma = np.where(unsettled, decimal == "comma", by_comma > by_point)
    in_doubt = unsettled & [decimal is None and origin.delimiter == ";" for origin in batch.origins]
    numbers = {}
    for column, (point, comma) in readings.items():
        if (open_question := in_doubt[batch.origin] & (abs(point - comma) > 0)).any():
            raise UserError(
                f"{batch.cite(column, open_question)}, and nothing in it shows which mark "
                "separates the decimals. Set input.decimal to point or comma."
            )
        numbers[column] = np.where(uses_comma[batch.origin], comma, point)
        given = columns[column].is_valid().to_numpy()
        if (lost := given & np.isnan(numbers[column])).any():
            code = matches(columns[column], _NO_VALUE)
            batch.tolerate(column, lost & ~code, given, "a number")
            issue = "a letter code or other text in place of a number, left blank"
            notes.add(issue, "repaired", lost.sum(), batch.cite(column, lost))
    return numbers


def _both_readings(cells: pa.ChunkedArray) -> tuple[np.ndarray, np.ndarray]:
    """The values with a decimal point and with a decimal comma; NaN where a reading fails."""
    encoded = cells.combine_chunks().dictionary_encode(null_encoding="encode")
    text = encoded.dictionary.fill_null("")
    if not pc.all(pc.string_is_ascii(text)).as_py():
        text = pa.array(
            [unicodedata.normalize("NFKC", cell).replace("−", "-") for cell in text.to_pylist()]
        )
    parts = pc.extract_regex(pc.replace_substring_regex(text, rf"{_CURRENCY}|[\s'’]", ""), _PARTS)
    before, digits, power, unit, after = (
        part.fill_null("").cast("string") for part in parts.flatten()
    )
    scale = np.array([*_UNITS.values(), np.nan])[
        pc.index_in(pc.ascii_lower(unit), pa.array(list(_UNITS))).fill_null(-1).to_numpy()
    ]
    negative = pc.match_substring_regex(
        pc.binary_join_element_wise(before, after, ""), r"^(-|\(\))$"
    )
    scale = np.where(negative, -scale, scale)

    def reading(pattern: str, thousands: str) -> np.ndarray:
        valid = pc.and_(pc.match_substring_regex(digits, pattern), pc.not_equal(digits, ""))
        bare = pc.replace_substring(pc.replace_substring(digits, thousands, ""), ",", ".")
        number = pc.if_else(valid, pc.binary_join_element_wise(bare, power, ""), None)
        values = number.cast(pa.float64()).to_numpy(zero_copy_only=False) * scale
        return np.where(abs(scale) > 1, values.round(3), values)[encoded.indices.to_numpy()]

    return reading(_POINT, ","), reading(_COMMA, ".")
