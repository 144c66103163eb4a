from dataclasses import replace

import pytest

from tests.report.made_up import made_up_run, optional_tables


@pytest.fixture(scope="session")
def full_run():
    """News helps with the gap, and with nothing that can be traded."""
    results = made_up_run(
        skills={"excess_return": 0.3, "excess_gap": 1, "excess_open_to_close": 0, "move_size": 2}
    )
    return replace(results, **optional_tables(results.panel))
