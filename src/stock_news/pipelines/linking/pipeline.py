"""The `linking` stage: news to mentions."""

from kedro.pipeline import Node, Pipeline

from stock_news.pipelines.linking.nodes import link_news, require_links
from stock_news.scoring.grids import count_mentions


def create_pipeline() -> Pipeline:
    return Pipeline(
        [
            Node(
                link_news, ["news", "companies", "panel", "text_cache"], "links", name="link_news"
            ),
            Node(
                require_links, ["links", "headlines", "companies"], "mentions", name="require_links"
            ),
            Node(count_mentions, ["links", "panel"], "news_days", name="find_news_days"),
        ]
    )
