"""The `audit` job: proves on the user's own data that nothing looks ahead."""

from kedro.pipeline import Node, Pipeline

from stock_news.pipelines.audit import nodes
from stock_news.pipelines.wiring import bound


def create_pipeline(subject: Pipeline) -> Pipeline:
    """`subject` is the pipeline under audit, from the parsed tables to `predictions`."""
    own = {name: name for name in ("panel", "split", "prices", "market")}
    own |= {"settings": "params:audit", "seed": "params:seed"}
    rerun_inputs = own | {name: name for name in sorted(subject.inputs())}
    return Pipeline(
        [
            Node(
                bound(nodes.rerun_on_altered_input, subject),
                rerun_inputs,
                "rerun_findings",
                name="rerun_on_altered_input",
            ),
            Node(
                nodes.check_news_times,
                ["mentions", "headlines", "overnight_market", "panel", "split"],
                "time_findings",
                name="check_news_times",
            ),
            Node(
                nodes.list_findings,
                ["rerun_findings", "time_findings", "split"],
                "audit_findings",
                name="list_findings",
            ),
            Node(nodes.give_verdict, "audit_findings", None, name="give_verdict"),
        ]
    )
