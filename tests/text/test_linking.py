import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from stock_news.text.linking import link, mentions

NAMES = {
    "AAPL": "Apple Inc.",
    "AIG": "American Intl Group Inc",
    "AMZN": "Amazon.com Inc",
    "BAC": "Bank of America Corp",
    "BBY": "Best Buy Co. Inc.",
    "BRK-B": "Berkshire Hathaway",
    "C": "Citigroup Inc.",
    "DD": "Du Pont (E.I.)",
    "DIS": "Walt Disney Co.",
    "EBAY": "eBay Inc.",
    "EL": "Estee Lauder Cos.",
    "F": "Ford Motor",
    "GM": "General Motors Company",
    "GOOG": "Alphabet Inc. Class C",
    "GOOGL": "Alphabet Inc. (Class A)",
    "GPS": "Gap (The)",
    "GS": "Goldman Sachs Group",
    "HRB": "Block H&R",
    "IBM": "International Bus. Machines",
    "JCP": "Penney (J.C.)",
    "JNJ": "Johnson & Johnson",
    "LLY": "Lilly (Eli) & Co.",
    "MCO": "Moody's Corp",
    "MMM": "3M Co.",
    "MPC": "Marathon Petroleum",
    "MRK": "Merck & Co.",
    "MRO": "Marathon Oil Corp.",
    "NESN": "Nestlé S.A.",
    "NKE": "NIKE INC",
    "NONAME": None,
    "PM": "Philip Morris International",
    "SO": "Southern Co.",
    "T": "AT&T Inc",
    "TGT": "Target Corp.",
    "TWC": "Time Warner Cable Inc.",
    "TWX": "Time Warner Inc.",
    "TXN": "Texas Instruments",
    "UPS": "United Parcel Service",
    "WEN": "Wendy&#39;s Company (The)",
    "WMT": "Wal-Mart Stores",
    "X": "United States Steel Corp.",
    "YUM": "Yum! Brands Inc",
}


def company_table(rows):
    table = pd.DataFrame(rows, columns=["ticker", "name", "aliases", "valid_from", "valid_to"])
    return table.astype(dict.fromkeys(["valid_from", "valid_to"], "datetime64[us]"))


COMPANIES = company_table([(ticker, name, None, None, None) for ticker, name in NAMES.items()])


def news_table(titles, body=None, ticker=None, at="2020-03-02"):
    news = pd.DataFrame({"published_at": at, "title": titles, "body": body, "ticker": ticker})
    times = pd.to_datetime(news["published_at"], utc=True).dt.as_unit("us")
    return news.assign(published_at=times).astype(dict.fromkeys(["title", "body", "ticker"], "str"))


def one(title, body=None, ticker=None):
    return link(news_table([title], body, ticker), COMPANIES)


HEADLINES = {
    # untidy company tables
    "Eli Lilly wins approval": "LLY",
    "Lilly halts a trial": "LLY",
    "H&R Block trims offices": "HRB",
    "DuPont and Wendy’s lag": "DD WEN",
    "J. C. Penney falls; JC Penney bonds too": "JCP",
    "International Business Machines hires": "IBM",
    "Estée Lauder and Nestle team up": "EL NESN",
    "U.S. Steel idles a mill, Nike a warehouse": "NKE X",
    "Alphabet shares climb": "GOOG GOOGL",
    # short names and initials
    "UPDATE 2-Ford recalls vans": "F",
    "BRIEF-Goldman hires from Citi and BofA": "BAC C GS",
    "WALMART RAISES WAGES": "WMT",
    "Disney, Amazon and eBay slip": "AMZN DIS EBAY",
    "IBM, GM, AIG, UPS and J&amp;J report": "AIG GM IBM JNJ UPS",
    "AT&T; Expands Its Network": "T",
    "Time Warner Cable adds viewers": "TWC",
    "Time Warner adds viewers": "TWX",
    "Berkshire buys a railway": "BRK-B",
    # symbols
    "Long $tgt and $BRK.B, short $ZZZZ": "BRK-B TGT",
    "A retailer (NYSE: GPS) and a carmaker ( F.N ) gain": "F GPS",
    "AAPL stock hits a record": "AAPL",
    # ordinary words with evidence
    "Target cuts its forecast": "TGT",
    "Shoppers return to Target": "TGT",
    "Why Gap Shares Fell Today": "GPS",
    "Southern Co. Delays A Reactor": "SO",
    "Is It Time To Sell Target (TGT)?": "TGT",
    "Apple faces a new probe": "AAPL",
    "Moody's profit doubles": "MCO",
    # and without
    "Analyst Raises Price Target On Apple Inc.": "AAPL",
    "FED MISSES INFLATION TARGET AS TRADE GAP WIDENS": "",
    "Gap between rich and poor widens": "",
    "Target price raised for miners": "",
    "Storms hit Southern California": "",
    "Southern states brace for storms": "",
    "Which Fund Is The Best Buy?": "",
    "Texas sues a general over the target": "",
    # namesakes and credits
    "Harrison Ford returns to the screen": "",
    "Berkshire Blanket Opens A Mill": "",
    "Merck KGaA lifts its outlook": "",
    "Moody's cuts Ford to junk": "F",
    "Rates will rise, says an economist at Goldman Sachs": "",
    "PM says the U.N. will meet on Ups and downs": "",
    "Startup raises $3M, then 2.3M more": "",
    "Marathon shares rise": "",
    "Fordham and Applebee's open": "",
}


@pytest.fixture(scope="module")
def headline_links():
    return link(news_table(list(HEADLINES)), COMPANIES)


@pytest.mark.parametrize(("story", "title"), list(enumerate(HEADLINES)))
def test_headline(headline_links, story, title):
    assert " ".join(headline_links.query("story == @story")["ticker"]) == HEADLINES[title]


def test_every_column():
    body = "Rain. Ford Motor Co. (NYSE: F) and IBM Corp fell, Ford&#39;s chief said.\n\nNike rose"
    found = one("Café chain sues Ford", body)
    second = "Ford Motor Co. (NYSE: F) and IBM Corp fell, Ford's chief said."
    assert found.drop(columns=["published_at", "story"]).to_numpy().tolist() == [
        ["F", "Café chain sues Ford", 0, 16, 20, "Café chain sues xthisco", 1, 3],
        ["F", second, 2, 0, 24, "xthisco and xotherco fell, xthisco's chief said.", 2, 3],
        ["IBM", second, 2, 29, 37, "xotherco and xthisco fell, xotherco's chief said.", 2, 3],
        ["NKE", "Nike rose", 3, 0, 4, "xthisco rose", 1, 3],
    ]


def test_sentences_survive_abbreviations_and_names():
    sentences = [
        "Mr. Lee of Yum! Brands flew to the U.S. on Jan. 5 with John A. Smith.",
        '"Is IBM up 2.5 percent?"',
        "He sold Apple Inc.",
        "The rest went\nto Nike.",
    ]
    found = one("Title", "      ".join(sentences) + " \n   ")
    assert found["sentence"].tolist() == sentences
    assert found["position"].tolist() == [1, 2, 3, 4]


def test_the_story_settles_a_shared_name_and_a_surname():
    assert one("Marathon falls", "Marathon Oil cut output.")["ticker"].tolist() == ["MRO", "MRO"]
    assert one("Ford says sorry", "Mayor Rob Ford spoke. Ford said little.").empty


def test_share_classes_are_one_company():
    found = one("Alphabet Inc sues IBM")
    assert found["companies"].tolist() == [2, 2, 2]
    assert found["masked"].tolist()[:2] == ["xthisco sues xotherco"] * 2


def test_tagged_news_keeps_its_tag_and_gains_none():
    body = "One. Two. Three. IBM and Gap fell."
    news = news_table(["Stocks fall"] * 3, body, ["GPS", "UNLISTED", "^MARKET"])
    found = link(news, COMPANIES)
    assert found.groupby("ticker")["position"].agg(list).to_dict() == {
        "GPS": [0, 4],
        "UNLISTED": [0, 1, 2, 3],
        "^MARKET": [0, 1, 2, 3],
    }
    assert found["start"].tolist()[:2] == [-1, 8]


def test_cashtags_count_without_a_company_table():
    found = link(news_table(["$AAA up $5, $bbb and $CCC down"], ticker="BBB"), company_table([]))
    assert found[["ticker", "masked", "companies"]].to_numpy().tolist() == [
        ["BBB", "xotherco up $5, xthisco and xotherco down", 3]
    ]


def test_names_and_aliases_hold_between_their_dates():
    companies = company_table(
        [
            ("NEW", "Quorvex Inc", "Zentrio|Blue Heron Labs", None, "2020-06-30"),
            ("NEW", "Halcyra Inc", None, "2020-07-01", None),
        ]
    )
    titles = ["Quorvex gains", "Zentrio gains", "Blue Heron Labs gains", "Halcyra gains"]
    news = news_table(titles * 2, at=["2020-06-30 23:59"] * 4 + ["2020-07-01 00:00"] * 4)
    assert link(news, companies)["story"].tolist() == [0, 1, 2, 7]


def test_a_later_company_changes_no_earlier_link():
    rivals = ["Ford Energy", "Apple Faces Inc", "Goldman Inc", "Harrison Ford Corp", "IBM"]
    later = company_table([("ZZZZ", name, None, "2021-01-01", None) for name in rivals])
    news = news_table([*HEADLINES, "Apple Faces A Probe"])
    both = pd.concat([later, COMPANIES], ignore_index=True)
    pd.testing.assert_frame_equal(link(news, both), link(news, COMPANIES))


def test_any_company_name_is_accepted():
    random = np.random.default_rng(0)
    pieces = [
        *"()&.!'-/| é漢3A",
        "The ",
        " Inc",
        "Bank",
        " of ",
        "Eli",
        " Class B",
        ".com",
        "&amp;",
    ]
    odd = ["".join(row) for size in (0, 1, 2, 5) for row in random.choice(pieces, (100, size))]
    table = company_table([(f"T{i}", name, name, None, None) for i, name in enumerate(odd)])
    found = link(news_table([*odd, "IBM gains"]), pd.concat([table, COMPANIES]))
    assert found["ticker"].iloc[-1] == "IBM"
    assert (found["end"] > found["start"]).all()


def test_no_news_gives_the_same_columns():
    assert link(news_table([]), COMPANIES).dtypes.equals(one("IBM gains").dtypes)


def test_output_grows_no_faster_than_a_story_without_full_stops():
    found = one("Table", "IBM 1 Nike 2 " * 5000)
    assert found["sentence"].str.len().max() <= 2000
    assert found["masked"].str.count("xthisco").sum() == 10_000


PIECES = [
    *["Ford", "Motor", "Target", "IBM", "Apple", "Best", "Buy", "Inc.", "Rob", "shares", "the"],
    *["$GM", "$ZZ", "(NYSE: F)", "T.N", "&amp;", "é", "😀", "漢", "'s", "\0", "\n\n", "\n"],
    *[" ", " ", " ", " ", ". ", ", ", "-", "."],
]
TEXT = st.lists(st.sampled_from(PIECES) | st.text(max_size=2), max_size=14).map("".join)
STORIES = st.lists(
    st.tuples(TEXT, st.none() | TEXT, st.sampled_from([None, None, "F", "ZZ"])),
    min_size=1,
    max_size=5,
)


@settings(max_examples=15, derandomize=True, deadline=None, database=None)
@given(STORIES)
def test_any_story_links_alone_as_it_does_among_others(stories):
    news = news_table(*map(list, zip(*stories, strict=True)))
    together = link(news, COMPANIES)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(mentions, "BATCH_BYTES", 1)
        pd.testing.assert_frame_equal(link(news, COMPANIES), together)


def test_spans_masks_and_tags_agree_on_random_text():
    random = np.random.default_rng(0)
    titles, bodies = (["".join(row) for row in random.choice(PIECES, (3000, n))] for n in (8, 40))
    news = news_table(titles, bodies, random.choice([None, "F", "ZZ"], 3000))
    found = link(news, COMPANIES)

    order = ["story", "position", "ticker"]
    assert found.equals(found.sort_values(order))
    assert not found.duplicated(order).any()
    assert found["companies"].between(1, found["story_companies"] + 1).all()
    assert (found["masked"].str.contains("xthisco") == (found["start"] >= 0)).all()
    for row in found[found["start"] >= 0].itertuples():
        assert 0 <= row.start < row.end <= len(row.sentence)
        assert row.sentence[row.start] in "FTIAB$NG"
    tags = news["ticker"].dropna()
    of_tagged = found[found["story"].isin(tags.index)]
    assert of_tagged["ticker"].tolist() == tags[of_tagged["story"]].tolist()
    assert of_tagged.query("position == 0")["story"].tolist() == tags.index.tolist()

    backwards = link(news[::-1], COMPANIES).assign(story=lambda links: 2999 - links["story"])
    pd.testing.assert_frame_equal(backwards.sort_values(order, ignore_index=True), found)
