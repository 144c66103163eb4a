import pytest

from stock_news.errors import UserError
from tests.support import parameters


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"split": {"test_strat": "2012-01-01"}}, "Did you mean split.test_start?"),
        ({"clok": {"cutoff": "midnight"}}, "Did you mean clock.cutoff?"),
        ({"inputdir": "x"}, "Did you mean input_dir?"),
        ({"seed": "many"}, "seed cannot be 'many'"),
        ({"clock": {"cutoff": "noon"}}, "use pre_open, midnight"),
        ({"split": {"test_start": "01/02/2012"}}, "split.test_start cannot be '01/02/2012'"),
        ({"ensemble": {"targets": ["excess"]}}, "excess_return"),
    ],
)
def test_a_mistake_is_named(given, message):
    with pytest.raises(UserError) as error:
        parameters(**given)
    assert message in str(error.value)


def test_an_override_keeps_its_siblings():
    clock = parameters(clock={"cutoff": "midnight"}).clock
    assert (clock.exchange, clock.cutoff) == ("XNYS", "midnight")


def test_what_yaml_turns_into_numbers_is_read_as_written():
    typed = parameters(clock={"cutoff": 8 * 60 + 30}, split={"test_start": 20120103})
    assert (typed.clock.cutoff, str(typed.split.test_start)) == ("08:30", "2012-01-03")
