"""Which of the names and symbols on a page mean a company, and which company."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from stock_news.text.linking import context
from stock_news.text.linking.context import Joins, Precedes
from stock_news.text.linking.directory import Directory, find_symbols
from stock_news.text.linking.names import Evidence, legal_families
from stock_news.text.linking.page import Bools, Ints, Page, is_among
from stock_news.text.linking.wordlists import FUNCTION_WORDS

# Title Case leaves only function words in lower case, and few of those have five letters.
_LONG_LOWER_CASE = r" [a-z]{5}"
_LOWER_CASE = r" [a-z]{3}"
_MINOR_WORD = rf" (?:{'|'.join(sorted(FUNCTION_WORDS))})\b"
_INC = legal_families("Inc")
_LIST_GAPS = (b", ", b" and ", b" And ", b" AND ", b" & ", b"/", b"-", b" or ", b" vs ", b" vs. ")


@dataclass(frozen=True)
class Batch:
    """A page of stories with what is needed to link them. Tickers are numbered by `keys`."""

    page: Page
    days: Ints  # for each story
    tags: Ints  # for each story; -1 where untagged
    directory: Directory
    keys: pd.Index
    tickers: Ints  # for each company row
    first_days: Ints
    last_days: Ints

    def is_valid(self, spans: pd.DataFrame) -> Bools:
        """Whether each span's company row holds on the day of its story."""
        row, day = spans["row"].to_numpy(), self.days[spans["story"].to_numpy()]
        return np.asarray((self.first_days[row] <= day) & (day <= self.last_days[row]))


def find_mentions(batch: Batch) -> tuple[pd.DataFrame, Ints, Ints]:
    """The mentions in reading order, and the starts and ends of all sentences.

    A mention has start, end, story, ticker, company and row (-1 for a symbol that is not in the
    table). Spans do not overlap, but the share classes of a company repeat one.
    """
    page = batch.page
    symbols = _symbols(batch)
    names = batch.directory.find_names(page)
    names["story"] = page.field_at(names["start"].to_numpy()) // 2
    names = _longest(names[batch.is_valid(names)])
    row = names["row"].to_numpy()
    tail, legal, evidence, joins = context.after(page, names["end"].to_numpy()).T
    names = names.assign(
        ticker=batch.tickers[row],
        company=batch.directory.company[row],
        name_end=names["end"],
        end=names["end"] + tail,
        legal=legal,
        evidence=evidence,
        joins=joins,
    )
    names = _longest(names)
    starts, ends = page.sentences(names["start"].to_numpy(), names["end"].to_numpy())
    names = _choose(batch, _weigh(batch, names, starts, ends), symbols)
    columns = ["start", "end", "story", "ticker", "company", "row"]
    return _longest(pd.concat([names[columns], symbols[columns]])), starts, ends


def _symbols(batch: Batch) -> pd.DataFrame:
    """Symbols of listed companies and of the story's tag, and every cashtag."""
    symbols = find_symbols(batch.page)
    symbols["story"] = batch.page.field_at(symbols["start"].to_numpy()) // 2
    keys = batch.keys.append(pd.Index(symbols["key"].unique())).unique()
    symbols["ticker"] = keys.get_indexer(pd.Index(symbols["key"]))
    table = pd.DataFrame({"ticker": batch.tickers, "company": batch.directory.company})
    listed = symbols.merge(table.reset_index(names="row"), on="ticker")
    listed = listed[batch.is_valid(listed)]
    tagged = symbols["ticker"] == batch.tags[symbols["story"].to_numpy()]
    others = symbols[(symbols["cashtag"] | tagged) & ~symbols["start"].isin(listed["start"])]
    return pd.concat([listed, others.assign(row=-1, company=len(table) + others["ticker"])])


def _longest(spans: pd.DataFrame) -> pd.DataFrame:
    """In reading order, without the spans that begin within an earlier or a longer one."""
    start, end = spans["start"].to_numpy(), spans["end"].to_numpy()
    order = np.argsort((start << 16) - (end - start), kind="stable")
    start, end = start[order], end[order]
    new = (np.diff(start, prepend=-1) != 0) | (np.diff(end, prepend=-1) != 0)
    free = start >= np.maximum.accumulate(np.append(0, end))[:-1]
    return spans.take(order[free[new][np.cumsum(new) - 1]]).reset_index(drop=True)


def _weigh(batch: Batch, names: pd.DataFrame, starts: Ints, ends: Ints) -> pd.DataFrame:
    """Set `evidence` from each name's own sentence; -1 rules a name out."""
    page = batch.page
    start, end, needs, short, capitals, legal, evidence, joins = (
        names[column].to_numpy()
        for column in ("start", "end", "needs", "short", "capitals", "legal", "evidence", "joins")
    )
    precedes, reach = context.before(page, start).T
    sentence = np.searchsorted(starts, start, "right") - 1
    doubtful, inverse = np.unique(sentence[needs > 0], return_inverse=True)
    sentence_case = np.zeros(len(names), bool)
    sentence_case[needs > 0] = _is_sentence_case(page.cut(starts[doubtful], ends[doubtful]))[
        inverse
    ]
    precedes = np.where(start == starts[sentence], Precedes.NOTHING, precedes)
    second_word = ~is_among(page.codes[start - reach - 1], b" ") | (
        start - reach <= starts[sentence]
    )
    opens = (precedes == Precedes.NOTHING) | ((precedes == Precedes.ARTICLE) & second_word)

    # In Title Case a verb follows ordinary words too: "Raises Target To Reflect Growth".
    subject = opens | sentence_case | (evidence == Evidence.FINANCE)
    evidence = np.where(subject, evidence, Evidence.ALONE)
    listed = _listed(page, start, end)
    proper = listed | (sentence_case & (precedes != Precedes.NOTHING))
    evidence = np.maximum(evidence, np.where(proper, Evidence.PROPER, Evidence.ALONE))

    # Any name may take "Inc"; a whole name with no legal form in the table may take any.
    own = batch.directory.legal[names["row"].to_numpy()]
    own = np.where((own == 0) & ~short, -1, own | _INC)
    coded = _carries_own_symbol(batch, names)
    evidence = np.where(legal & own != 0, Evidence.LEGAL_FORM, evidence)
    namesake = (legal != 0) & (legal & own == 0) & ~capitals & (needs > 0)

    continues = np.where(capitals, Joins.PLAIN, np.where(short, Joins.PRODUCT, Joins.NAME))
    extended = (joins >= continues) & ~listed & ((joins != Joins.PLAIN) | names["one_word"])
    prefixed = ~listed & np.select(
        [precedes == Precedes.WORD, precedes == Precedes.ARTICLE],
        [~(sentence_case & second_word), ~(sentence_case | opens | (legal != 0))],
        precedes == Precedes.NAME,
    )
    evidence = np.where(extended | prefixed, Evidence.NONE, evidence)
    credit = (joins == Joins.COMMENTATOR) | (precedes == Precedes.COMMENTATOR)
    evidence = np.where(credit | namesake, -1, evidence)
    return names.assign(
        evidence=np.where(coded, Evidence.LEGAL_FORM, evidence),
        surname=prefixed & (precedes != Precedes.ARTICLE) & ~capitals,
        prefixed=prefixed,
    )


def _is_sentence_case(sentences: pa.Array) -> Bools:
    """Whether a capital in the middle of each sentence marks a proper noun."""
    cased: Bools = np.array(pc.match_substring_regex(sentences, _LONG_LOWER_CASE), bool)
    major_words = pc.replace_substring_regex(sentences.filter(~cased), _MINOR_WORD, "")
    cased[~cased] = np.array(pc.match_substring_regex(major_words, _LOWER_CASE), bool)
    return cased


def _listed(page: Page, start: Ints, end: Ints) -> Bools:
    """Names in a list of candidates, such as "Apple, Target and Gap"."""
    following = np.append(start, 0)[np.searchsorted(start, end)]
    windows = np.ndarray(len(page.plain) - 4, "S5", page.plain, strides=(1,))
    gap = following - end
    leads = np.zeros(len(start), bool)
    for text in _LIST_GAPS:
        fits = np.flatnonzero(gap == len(text))
        leads[fits] |= np.strings.startswith(windows[end[fits]], text)
    return leads | np.isin(start, following[leads])


def _carries_own_symbol(batch: Batch, names: pd.DataFrame) -> Bools:
    """Names followed by their bare ticker, as in "Target (TGT)"."""
    end = names["end"].to_numpy()
    at = np.flatnonzero((batch.page.codes[end - 1] == ord(")")) & (names["needs"] > 0))
    tails = batch.page.cut(names["name_end"].to_numpy()[at], end[at])
    symbols = pc.replace_substring_regex(tails, r".*[(:$]|\W", "").to_numpy(zero_copy_only=False)
    coded = np.zeros(len(names), bool)
    coded[at] = symbols == batch.directory.keys[names["row"].to_numpy()[at]]
    return coded


def _choose(batch: Batch, names: pd.DataFrame, symbols: pd.DataFrame) -> pd.DataFrame:
    """Add the evidence of the rest of the story, and settle names that companies share."""
    story, ticker, needs, short, evidence = (
        names[column].to_numpy() for column in ("story", "ticker", "needs", "short", "evidence")
    )
    pair = story << 32 | ticker
    plain = needs <= np.where(short, Evidence.NONE, Evidence.ALONE)
    certain = (evidence >= needs) & (plain | (evidence >= Evidence.FINANCE)) & _wins(names, ~short)
    coded = symbols["story"].to_numpy() << 32 | symbols["ticker"].to_numpy()
    confirmed = _isin(pair, np.append(pair[certain], coded)) | (ticker == batch.tags[story])
    product = (evidence == Evidence.NONE) & (needs == Evidence.ALONE) & ~names["prefixed"]
    promoted = confirmed & ((evidence >= Evidence.ALONE) | product.to_numpy())
    evidence = np.where(promoted, np.maximum(evidence, Evidence.CONFIRMED), evidence)

    # After "Rob Ford", a bare "Ford" is the man.
    word = story << 32 | names["pattern"].to_numpy()
    person = _isin(word, word[names["surname"].to_numpy()]) & ~confirmed & (needs > 0)
    return names[(evidence >= needs) & ~person & _wins(names, 2 * confirmed + ~short)]


def _wins(names: pd.DataFrame, priority: Ints | Bools) -> Bools:
    """Claims with the highest priority on their span, unless another company's is as high.

    Share classes of one company are no rivals, nor are rows of one ticker.
    """
    new = np.diff(names["start"].to_numpy(), prepend=-1) != 0
    firsts, span = np.flatnonzero(new), np.cumsum(new) - 1
    best = priority == np.maximum.reduceat(priority, firsts)[span]
    contested = np.ones(len(firsts), bool)
    for column in ("company", "ticker"):
        claims = names[column].to_numpy()
        highest = np.maximum.reduceat(np.where(best, claims, -1), firsts)
        contested &= np.logical_or.reduceat(best & (claims != highest[span]), firsts)
    return np.asarray(best & ~contested[span])


def _isin(values: Ints, members: Ints) -> Bools:
    return pd.Series(values).isin(members).to_numpy()
