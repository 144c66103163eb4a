import numpy as np
import pandas as pd
import pytest

from stock_news.clock import Clock
from stock_news.datasets.parser_model import parser_model_folder
from stock_news.datasets.text_cache import TextCacheDataset
from stock_news.parallel import parallel_map
from stock_news.prices.panel import build_panel
from stock_news.state import State
from stock_news.text.keywords import grow, learn_vocabulary
from stock_news.text.news_features import count_terms, terms, weigh_keywords
from stock_news.text.vader import tone
from tests.models.worlds import DAYS, SMALL, SPLIT, market, mentions_from, prices_from, world

PANEL = build_panel(prices_from(np.resize([0.01, -0.01], (len(DAYS), 1))), Clock())


def counted(mentions, keywords, parsed_per_row=3, parser=parser_model_folder):
    vocabulary = State(keywords=keywords, categories={"moves": ["rose", "fell"]})
    return count_terms(mentions, PANEL, SPLIT, vocabulary, parsed_per_row, parallel_map, parser)


@pytest.mark.parametrize(
    "sentence, company, keyword, sign",
    [
        ("Acme slipped behind Borden in a customer survey.", "Acme", "slipped", 1),
        ("Acme slipped behind Borden in a customer survey.", "Borden", "slipped", -1),
        ("Shares of Acme fell on Monday.", "Acme", "fell", 1),
        ("Acme's profit rose while Borden struggled.", "Acme", "rose", 1),
        ("Acme's profit rose while Borden struggled.", "Borden", "rose", -1),
        ("Acme said that it lost a contract to Borden.", "Acme", "lost", 1),
        ("Acme said that it lost a contract to Borden.", "Borden", "lost", -1),
        ("Borden sued Acme, which fell sharply.", "Acme", "fell", 1),
        ("Acme Slipped Behind Borden In The Survey", "Borden", "slipped", -1),
    ],
)
def test_sign_flips_where_the_company_is_not_the_subject(sentence, company, keyword, sign):
    start = sentence.index(company)
    mentions = mentions_from([(DAYS[1], "S0", sentence)]).assign(
        start=start, end=start + len(company)
    )
    assert terms(counted(mentions, [keyword]), "signed").toarray().tolist() == [[sign]]


def test_a_sentence_without_a_keyword_is_not_parsed():
    mentions = mentions_from([(DAYS[1], "S0", "Acme met investors")]).assign(start=0, end=4)
    assert terms(counted(mentions, ["rose"], parser=None), "sentences").sum() == 1


def test_only_the_latest_sentences_are_signed_but_all_are_counted():
    rows = [(DAYS[1], "S0", "Sales rose and rose"), (DAYS[1], "S0", "Sales fell")]
    rows += [(DAYS[1], "absent", "Sales fell"), (DAYS[0], "S0", "No previous close: sales fell")]
    mentions = mentions_from(rows)
    mentions.loc[1, "published_at"] += pd.Timedelta(hours=1)
    counts = counted(mentions, ["rose", "fell"], parsed_per_row=1)
    expected = {"keywords": [2, 1], "signed": [0, 1], "categories": [3], "sentences": [2]}
    for kind, values in expected.items():
        assert terms(counts, kind).toarray().tolist() == [values]
    assert terms(counts, "tone").sum() < 0


def test_idf_and_polarity_come_from_training_rows():
    rows = [(DAYS[day], "S0", "fell" if day % 2 else "rose") for day in range(1, 21)]
    rows += [(day, "S0", "rose") for day in DAYS[160:]]
    text = weigh_keywords(counted(mentions_from(rows), ["rose", "fell", "unseen"]), PANEL, SPLIT)
    assert text["idf"] == pytest.approx(1 + np.log([21 / 11, 21 / 11, 21]))
    assert text["polarity"] == pytest.approx(np.log([25 / 5, 5 / 25, 1]))


def test_keywords_grow_from_the_words_already_chosen():
    angles = np.radians([0, 20, 35, -30, 180])
    vectors = np.c_[np.cos(angles), np.sin(angles)]
    assert grow(vectors, [0], size=3, step=1) == [0, 1, 2]
    assert grow(vectors, [0], size=3, step=3) == [0, 1, 3]
    assert grow(vectors, [0], size=99, step=2) == [0, 1, 3, 2, 4]


def test_a_vocabulary_without_seed_words_still_gives_keywords(caplog):
    rows = [(DAYS[1], "S0", f"xthisco Umsätze steigen {n}") for n in range(5)]
    vocabulary = learn_vocabulary(mentions_from(rows), SMALL.news_nlp, 0, parallel_map)
    assert sorted(vocabulary["keywords"]) == ["steigen", "umsätze"]
    assert not any(vocabulary["categories"].values())


def test_one_more_day_repeats_only_its_month(tmp_path):
    prices, mentions = market(effect=0, stocks=2)
    cache = TextCacheDataset(str(tmp_path)).load()
    world(prices, mentions[mentions["date"] < mentions["date"].max()], cached_map=cache)
    before = set(tmp_path.iterdir())
    warm = world(prices, mentions, cached_map=cache).counts
    assert len(set(tmp_path.iterdir()) - before) == 1
    cold = world(prices, mentions).counts
    assert warm["vocabulary"] == cold["vocabulary"]
    assert all(np.array_equal(warm[part], cold[part]) for part in ("offsets", "term", "value"))


def test_vader_reads_finance_words():
    texts = ["Acme shares plunge", "Acme shares surge!", "Sales didn't rise", "Crude oil shares"]
    assert np.sign(tone(texts)).tolist() == [-1, 1, -1, 0]
