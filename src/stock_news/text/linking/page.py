"""Many stories laid end to end, so that one pass over an array serves them all."""

import codecs
import html
import re
import unicodedata
from collections.abc import Iterable
from functools import cache
from string import ascii_letters

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from stock_news.text.linking.wordlists import OPENERS, STOPPED

Ints = NDArray[np.int64]
Bools = NDArray[np.bool_]

# Wider than any window on the text, and with a byte that no pattern crosses, so that a story
# cannot affect its neighbours.
SEPARATOR = "    \0    "
# Tables and lists have no full stops. Cutting them keeps the output linear in the input.
LONGEST_SENTENCE = 1000

_ENTITY = r"&(?:amp;)*#?\w+;"
_SPACES = re.compile(rb"[\0- ]+")
_WINDOW = np.arange(8)
_PUNCTUATION = {"Pi": '"', "Pf": '"', "Pd": "-"}


@cache
def _plain_byte(character: str) -> int:
    if character in "\u2018\u2019\u00b4\u02bc":
        return ord("'")
    category = unicodedata.category(character)
    if category[0] != "L":
        return ord(_PUNCTUATION.get(category, " "))
    base = ord(unicodedata.normalize("NFKD", character)[0])
    return base if base < 128 else 128 + base % 128


def _plain_bytes(error: UnicodeError) -> tuple[bytes, int]:
    assert isinstance(error, UnicodeEncodeError)
    return bytes(map(_plain_byte, error.object[error.start : error.end])), error.end


codecs.register_error("stock_news.plain", _plain_bytes)
_SPACED = bytes(
    byte if chr(byte).isalnum() or byte >= 128 or byte in b"&\0" else 32 for byte in range(256)
)


def to_plain(text: str) -> bytes:
    """One byte for each character, without accents or curly quotes, so offsets carry over."""
    return text.encode("ascii", "stock_news.plain").replace(b"`", b"'")


def fold(plain: bytes) -> bytes:
    """Punctuation to spaces, and capitals kept only where a word starts.

    "COCA-COLA" and "Coca Cola" then look alike, while "target" and "Target" do not.
    """
    folded = np.frombuffer(plain.translate(_SPACED), np.uint8).copy()
    inner = (folded[1:] - np.uint8(65) < 26) & (folded[:-1] != 32)
    folded[1:] += inner.view(np.uint8) * np.uint8(32)
    return folded.tobytes()


def decode_entities(text: str) -> str:
    """Decode HTML entities, and drop the semicolon that careless encoders add in "AT&T;"."""
    text = re.sub(_ENTITY, lambda found: html.unescape(html.unescape(found[0])), text)
    return re.sub(r"(&[A-Z]{1,2});", r"\1", text)


def is_among(values: NDArray[np.uint8], members: bytes) -> Bools:
    """Which of the bytes are in `members`."""
    table = np.zeros(256, bool)
    table[list(members)] = True
    return table[values]


class Page:
    """Titles and bodies in one string. Field 2i is the title of story i, and 2i + 1 its body."""

    def __init__(self, titles: pa.Array, bodies: pa.Array) -> None:
        fields = [""] * (2 * len(titles))
        for offset, column in enumerate((titles, bodies)):
            column = pc.fill_null(column, "")
            texts = column.to_pylist()
            for row in pc.indices_nonzero(pc.match_substring_regex(column, _ENTITY)).to_pylist():
                texts[row] = decode_entities(texts[row])
            fields[offset::2] = texts
        lengths = np.fromiter(map(len, fields), np.int64, len(fields))
        self.field_ends = np.cumsum(lengths + len(SEPARATOR))
        self.field_starts = self.field_ends - lengths
        self.text = SEPARATOR.join(["", *fields, ""])
        self.plain = to_plain(self.text)
        self.backwards = self.plain[::-1]
        self.folded = fold(self.plain)
        self.codes = np.frombuffer(self.plain, np.uint8)
        self.letters = np.frombuffer(self.folded, np.uint8)

    def field_at(self, offsets: Ints) -> Ints:
        """The field in which each offset lies."""
        return np.searchsorted(self.field_starts, offsets, "right") - 1

    def cut(self, starts: Ints, ends: Ints) -> pa.Array:
        """The original text of each span."""
        pieces = map(self.text.__getitem__, map(slice, starts.tolist(), ends.tolist()))
        return pa.array(list(pieces), pa.large_string())

    def sentences(self, name_starts: Ints, name_ends: Ints) -> tuple[Ints, Ints]:
        """Start and end of every sentence, in order. A title is one, even if empty.

        No sentence ends within the given ordered spans, such as "Yum! Brands".
        """
        breaks = self._breaks()
        breaks = breaks[self.field_at(breaks) % 2 == 1]
        starts = _merge(self.field_starts, breaks)
        breaks = _merge(breaks, self._forced_breaks(starts))
        name = np.searchsorted(name_starts, breaks) - 1
        starts = _merge(self.field_starts, breaks[breaks >= np.append(name_ends, 0)[name]])
        field = self.field_at(starts)
        ends = np.minimum(np.append(starts[1:], len(self.text)), self.field_ends[field])
        is_title = (field % 2 == 0) & (starts == self.field_starts[field])
        starts = self._skip_spaces(starts, ends, 1)
        ends = self._skip_spaces(ends - 1, starts - 1, -1) + 1
        keep = is_title | (ends > starts)
        return starts[keep], ends[keep]

    def _breaks(self) -> Ints:
        codes = self.codes
        marks = np.flatnonzero((codes == ord(".")) | (codes == ord("!")) | (codes == ord("?")))
        gaps = marks + 1 + is_among(codes[marks + 1], b"\"')")
        spaced = is_among(codes[gaps], b" \n\r\t")
        marks, gaps = marks[spaced], gaps[spaced]
        nexts = self._skip_spaces(gaps, self.field_ends[self.field_at(marks)], 1)
        nexts += is_among(codes[nexts], b"\"'(")
        opens = is_among(codes[nexts], b"ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789$*-")
        marks, gaps, nexts = marks[opens], gaps[opens], nexts[opens]

        before = _first_words(self.letters[marks[:, None] - 1 - _WINDOW])  # read backwards
        initial = _is_one_of(before, ascii_letters) & (codes[marks - 2] != ord("'"))
        abbreviation = _is_one_of(before, [word[::-1] for word in STOPPED])
        doubtful = (codes[marks] == ord(".")) & (initial | abbreviation)
        opener = np.zeros(len(marks), bool)
        after = _first_words(self.letters[nexts[doubtful, None] + _WINDOW])
        opener[doubtful] = _is_one_of(after, OPENERS) & (codes[nexts[doubtful] + 1] != ord("."))
        paragraphs = [found.start() for found in re.finditer(rb"\n[ \r\t]*\n", self.plain)]
        return _merge(gaps[~doubtful | opener], np.array(paragraphs, np.int64))

    def _forced_breaks(self, starts: Ints) -> Ints:
        ends = np.append(starts[1:] - len(SEPARATOR), len(self.text) - len(SEPARATOR))
        long = ends - starts > LONGEST_SENTENCE
        breaks = [
            self.plain.find(b" ", offset, min(offset + LONGEST_SENTENCE, end))
            for start, end in zip(starts[long], ends[long], strict=True)
            for offset in range(start + LONGEST_SENTENCE, end, LONGEST_SENTENCE)
        ]
        return np.array([offset for offset in breaks if offset >= 0], np.int64)

    def _skip_spaces(self, offsets: Ints, limits: Ints, step: int) -> Ints:
        """Move each offset by `step` (1 or -1) until it leaves white space or meets its limit."""
        for _ in range(3):
            moving = (self.codes[offsets] <= 32) & ((limits - offsets) * step > 0)
            offsets = offsets + step * moving
        for i in np.flatnonzero(moving & (self.codes[offsets] <= 32)):  # the rare longer gaps
            text, at = self.plain, offsets[i]
            if step < 0:
                text, at = self.backwards, len(text) - 1 - at
            spaces = _SPACES.match(text, at, at + (limits[i] - offsets[i]) * step)
            offsets[i] += step * len(spaces[0]) if spaces else 0
        return offsets


def _merge(first: Ints, second: Ints) -> Ints:
    merged = np.sort(np.concatenate([first, second]), kind="stable")
    return merged[np.diff(merged, prepend=-1) > 0]


def _first_words(windows: NDArray[np.uint8]) -> NDArray[np.uint64]:
    """The letters before the first space in each row of eight, packed into one number."""
    return (windows * np.logical_and.accumulate(windows > 32, axis=1)).view(np.uint64).ravel()


def _is_one_of(words: NDArray[np.uint64], members: Iterable[str]) -> Bools:
    return np.isin(words, np.array(list(members), "S8").view(np.uint64))
