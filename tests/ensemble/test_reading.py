"""What the ensemble reads off sentences before anything is learned, and what it then learns."""

import numpy as np
import pandas as pd
import pytest

from stock_news.text.ngrams import phrase_matrix, read_sentences
from stock_news.text.reactions import SCORES, fit_reactions, score_sentences
from stock_news.text.token_array import tokenize


def read(*sentences):
    masked = pd.Series(sentences, dtype="str")
    return read_sentences(pd.DataFrame({"masked": masked, "is_title": True}))


def test_figures_become_tokens_of_their_magnitude():
    tokens = tokenize(pd.Series(["Q3 EPS $1,250.50, up 12%", "", "4.5 pct"]))
    words = [tokens.vocabulary[at] for at in tokens.ids]
    assert words == [
        "q",
        "xnumber2",
        "eps",
        "xmoney",
        "up",
        "xnumber3",
        "percent",
        "xnumber2",
        "percent",
    ]
    assert tokens.sentence.tolist() == [0] * 7 + [2] * 2
    assert tokens.values[3] == 1250.5


@pytest.mark.parametrize(
    ("sentence", "sign"),
    [
        ("xthisco tops estimates", 1),
        ("xthisco shares plunge", -1),
        ("xthisco posts wider loss", -1),
        ("xthisco loss narrows", 1),
        ("xthisco rallies while xotherco slumps", 1),
        ("xotherco rallies while xthisco slumps", -1),
        ("xthisco opens an office", 0),
    ],
)
def test_wording_is_about_this_company(sentence, sign):
    assert np.sign(read(sentence)["wording"].iloc[0]) == sign


def test_stated_changes():
    table = read("xthisco sales fell 9 percent", "xthisco shr $1.10 vs $0.90", "xthisco hires 9")
    assert table["figure"].tolist() == pytest.approx([-np.log(10), np.log(21), 0], rel=1e-5)


@pytest.mark.parametrize(
    ("sentence", "percent"),
    [
        ("xthisco shares fell nearly 2 percent in premarket trading.", -2),
        ("In after-hours trade, shares of xthisco jumped 7.5%.", 7.5),
        ("xthisco closed up 3 percent at $50, but slid 4 pct to $48 after the bell.", -4),
        ("xthisco rose to $22 in extended trading from a close of $20.", 10),
        ("Shares of xthisco, up 30 percent this year, dropped before the bell.", -1.5),
        ("xthisco stock gained 1 percent after hours, while xotherco sank 9 percent.", 1),
        ("xthisco said that xotherco stock sank 9 percent after hours.", np.nan),
        ("xthisco said after the bell that revenue fell 30 percent, sending shares up 5%.", 5),
        ("xthisco closed at $1,000 and fell to $950 after hours.", -5),
        ("xthisco raised its dividend 20 percent to $0.30 before the bell.", np.nan),
        ("xthisco said aftermarket sales rose 12 percent to $300 million.", np.nan),
        ("xthisco shares rose 5 percent on Monday.", np.nan),
        ("After the bell, xthisco said that its profit rose 20 percent.", np.nan),
    ],
)
def test_moves_quoted_outside_trading_hours(sentence, percent):
    assert read(sentence)["quote"].iloc[0] == pytest.approx(percent, nan_ok=True)


def test_a_sentence_reads_the_same_in_any_company():
    target = "xthisco cuts outlook 5%"
    alone, among = read(target), read("profit up", target, "loss widens")[1:2]
    pd.testing.assert_frame_equal(alone, among.reset_index(drop=True))
    assert (phrase_matrix(alone) != phrase_matrix(among)).nnz == 0


def test_the_reaction_is_learned_for_each_company_in_a_sentence():
    pairs = ["xthisco outbids xotherco", "xotherco outbids xthisco"]
    labels = np.tile([1.0, -1.0], 300)
    table = read(*pairs * 300).assign(**dict.fromkeys(SCORES, labels))
    fit = fit_reactions(table.assign(**{f"{name}_weight": 1.0 for name in SCORES}))
    scores = score_sentences(read(*pairs), fit["slot"].to_numpy(), fit[list(SCORES)].to_numpy())

    rows = phrase_matrix(read(*pairs)).toarray()  # ridge regression in its dual form
    kernel = 300 * rows @ rows.T
    exact = kernel @ np.linalg.solve(kernel + 20 * np.eye(2), [1, -1])
    assert scores[:, 0] == pytest.approx(exact, abs=0.01)
    assert exact[0] > 0.5
