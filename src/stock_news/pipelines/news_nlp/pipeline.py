"""Keywords, polarity, category tags and tone for each stock-day with news."""

from kedro.pipeline import Node, Pipeline

from stock_news.pipelines.news_nlp.nodes import count_news_terms, list_words
from stock_news.text.news_features import weigh_keywords


def create_pipeline() -> Pipeline:
    settings = ["params:news_nlp", "params:seed"]
    return Pipeline(
        [
            Node(
                count_news_terms,
                ["mentions", "panel", "split", *settings, "text_cache", "parser_model"],
                "news_counts",
                name="count_news_terms",
            ),
            Node(
                weigh_keywords,
                ["news_counts", "panel", "split"],
                "text_model",
                name="weigh_keywords",
            ),
            Node(list_words, "text_model", ["keywords", "categories"], name="list_words"),
        ]
    )
