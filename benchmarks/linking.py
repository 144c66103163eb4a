"""Recall and speed of the linker, beside NLTK's Punkt with one regular expression.

Usage: python benchmarks/linking.py INPUT_DIR [PEER_ARTICLES]

INPUT_DIR holds companies.parquet and news/*.parquet, with Reuters codes such as IBM.N in the
bodies. The peer is timed on a random PEER_ARTICLES (default 3,000) and scaled by text length.
Times are CPU seconds.
"""

import re
import sys
import time
from pathlib import Path

import pandas as pd
from nltk.tokenize.punkt import PunktParameters, PunktSentenceTokenizer

from stock_news.text.linking import link
from stock_news.text.linking.names import core_words, ticker_key
from stock_news.text.linking.wordlists import STOPPED

CODE = r"\b([A-Z]{1,5}[a-z]?)\.(?:N|OQ?)\b"


def timed(function, *arguments):
    started = time.process_time()
    return function(*arguments), time.process_time() - started


def punkt_and_regex(articles, companies):
    parameters = PunktParameters()
    parameters.abbrev_types = {word.lower() for word in STOPPED} | {"u.s"}
    split = PunktSentenceTokenizer(parameters).tokenize
    names = {" ".join(core_words(name)) for name in companies["name"].dropna()}
    longest_first = sorted(names, key=len, reverse=True)
    find = re.compile(rf"\b(?:{'|'.join(map(re.escape, longest_first))})\b").findall
    return [
        (sentence, name)
        for title, body in zip(articles["title"], articles["body"], strict=True)
        for sentence in (title, *split(body))
        for name in find(sentence)
    ]


def recall(articles, companies):
    """Of the (article, code) pairs of named companies, the share found with the codes removed."""
    named = {ticker_key(ticker): ticker for ticker in companies.dropna(subset="name")["ticker"]}
    coded = articles["body"].str.findall(CODE).explode().str.upper().map(named).dropna()
    pairs = set(coded.items())
    stripped = articles["body"].str.replace(rf" ?\(? ?{CODE}(?: ?\))?", "", regex=True)
    found = link(articles.assign(body=stripped), companies)
    return len(pairs & set(zip(found["story"], found["ticker"], strict=True))), len(pairs)


def main(folder, peer_articles=3000):
    news = pd.concat(map(pd.read_parquet, sorted(folder.glob("news/*.parquet"))))
    news = news.reset_index(drop=True).reindex(columns=["published_at", "title", "body", "ticker"])
    companies = pd.read_parquet(folder / "companies.parquet")
    companies = companies.reindex(columns=["ticker", "name", "aliases", "valid_from", "valid_to"])
    articles = news.dropna(subset="body").reset_index(drop=True)

    _, start_up = timed(link, news.head(1), companies)
    print(f"Loading word lists and compiling {len(companies):,} names: {start_up:.1f} s")
    _, ours = timed(link, articles, companies)
    _, headlines = timed(link, news[news["body"].isna()], companies)
    print(f"{len(articles):,} articles: {ours:.1f} s")
    print(f"All {len(news):,} stories, with start-up: {start_up + ours + headlines:.1f} s")

    sample = articles.sample(min(peer_articles, len(articles)), random_state=0)
    _, peer = timed(punkt_and_regex, sample, companies)
    peer *= articles["body"].str.len().sum() / sample["body"].str.len().sum()
    print(f"Punkt and one regex: {peer:.0f} s, {peer / (start_up + ours):.1f}x ours with start-up")
    hits, pairs = recall(articles, companies)
    print(f"Recall with codes stripped: {hits / pairs:.1%} of {pairs:,} pairs")


if __name__ == "__main__":
    main(Path(sys.argv[1]), *map(int, sys.argv[2:]))
