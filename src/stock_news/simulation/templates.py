"""What the simulated stories say.

``[a|b]`` is a random choice and ``{slot}`` a company or a figure: see ``writing.py``.
"""

from typing import NamedTuple


class Kind(NamedTuple):
    """A kind of event, with its expected move in daily standard deviations at ``effect=1``."""

    frequency: float
    move: float
    titles: tuple[str, ...]
    detail: str
    other_move: float = 0.0


_RISE = "[surge|rise|jump|gain|climb]"
_FALL = "[drop|fall|plunge|slump|shrink]"
_RESULT = "[profit|revenue|earnings|sales]"
_PRODUCT = "[product|platform|device|service|model]"

# Earnings have no frequency: they come once a quarter.
BEAT = Kind(0, 1.6, (
    f"{{name}} [beats|tops] estimates as {{quarter}} profits {_RISE} {{percent}}",
    f"{{name}} reports [record|strong] {{quarter}} {_RESULT}, above expectations",
    f"{{name}} quarterly earnings {_RISE} on [strong|robust] demand",
), "{full} reported {quarter} earnings of {cents} a share, well above analysts' estimates, "
    "as revenue rose {percent} to {money}.")  # fmt: skip
MISS = Kind(0, -1.6, (
    f"{{name}} misses estimates as {{quarter}} profits {_FALL} {{percent}}",
    f"{{name}} reports [weak|disappointing] {{quarter}} {_RESULT}, below expectations",
    f"{{name}} quarterly earnings {_FALL} on [weak|soft] demand",
), "{full} reported {quarter} earnings of {cents} a share, well below analysts' estimates, "
    "as revenue fell {percent} to {money}.")  # fmt: skip
MARKET_WIDE = Kind(8, 0, (
    "[Wall Street|Stock futures|Treasuries|World markets] [steady|mixed|quiet] ahead of "
    "[jobs|inflation|housing|trade|factory] data",
    "[Oil|Gold|Copper|Wheat] prices [rise|fall|gain|drop] {percent} over the past year",
    "Central bank [holds rates|weighs its next step|publishes minutes] as "
    "[inflation|hiring|growth] [cools|firms]",
    "[Orchard|Meadow] owners expect a [late|dry|early] season, survey of {count} farms finds",
    "Lantern festival draws {count} traders to the old market",
), "Economists polled this week expect little change, and trading was orderly.")  # fmt: skip

KINDS = (
    BEAT,
    MISS,
    MARKET_WIDE,
    Kind(7, 1.0, (
        f"{{name}} shares {_RISE} after it raises [full-year|annual] {_RESULT} forecast",
        f"{{name}} [raises|lifts] outlook as orders {_RISE} {{percent}}",
        f"{{name}}'s sales {_RISE} {{percent}} on strong demand in {{region}}",
    ), f"{{full}} raised its forecast and expects sales to {_RISE} {{percent}} this fiscal year."),
    Kind(7, -1.0, (
        f"{{name}} shares {_FALL} after it cuts [full-year|annual] {_RESULT} forecast",
        f"{{name}} [warns on|lowers] outlook as orders {_FALL} {{percent}}",
        f"{{name}}'s sales {_FALL} {{percent}} on weak demand in {{region}}",
    ), f"{{full}} cut its forecast and warned that sales will {_FALL} {{percent}} this year."),
    Kind(6, 0.7, (
        "Analyst upgrades {name} to [buy|outperform], raises price target {percent}",
        f"{{name}} shares {_RISE} on [broker|analyst] upgrade",
    ), f"An analyst upgraded {{full}}, saying that its margins should {_RISE} next year."),
    Kind(6, -0.7, (
        "Analyst downgrades {name} to [sell|underperform], cuts price target {percent}",
        f"{{name}} shares {_FALL} on [broker|analyst] downgrade",
    ), f"An analyst downgraded {{full}}, saying that its margins could {_FALL} next year."),
    Kind(4, 0.7, (
        f"{{name}} [launches|unveils|releases] new {_PRODUCT} to strong reviews",
        f"{{name}} orders {_RISE} after successful {_PRODUCT} launch in {{region}}",
    ), f"{{full}} released a new {_PRODUCT} and said that early orders were strong, at {{money}}."),
    Kind(3, -0.8, (
        f"{{name}} [recalls|delays|halts] new {_PRODUCT} over safety fault",
        f"{{name}} to cut {{count}} jobs as losses widen and sales {_FALL}",
    ), "{full} said that the setback would hurt profit and cost it about {money}."),
    Kind(2, 1.5, (
        f"{{name}} shares {_RISE} on {{money}} takeover offer from {{other}}",
        "{other} in talks to [buy|acquire] {name} at {percent} premium",
    ), "{full} has received an acquisition bid from {other}, and a merger could close this year.",
        other_move=-0.3),
    Kind(3, 0.8, (
        "{name} wins {money} contract, beating rival {other}",
        f"{{name}} sales {_RISE} as it takes customers from {{other}}",
    ), "{full} gained market share in {region} at the expense of {other}.", other_move=-0.6),
    Kind(4, -0.8, (
        "{name} [faces|hit with] {money} lawsuit over [patents|accounting|pricing]",
        f"{{name}} shares {_FALL} after it loses court case",
        "{other} sues {name} for {money} in patent dispute",
    ), "{full} was sued in federal court, and the lawsuit seeks {money} in damages."),
    Kind(3, 0.8, (
        f"{{name}} wins government approval for new {_PRODUCT}",
        f"{{name}} shares {_RISE} as regulators clear its expansion in {{region}}",
    ), "{full} won approval from government regulators, opening a market worth {money}."),
    Kind(3, -0.8, (
        "Government [opens|widens] [fraud|antitrust] probe into {name}",
        f"{{name}} shares {_FALL} as regulators impose {{money}} fine",
    ), "{full} is under investigation by government regulators and may face a penalty of {money}."),
    Kind(4, 0.7, (
        "{name} [boosts|raises] dividend {percent}, plans {money} buyback",
        f"{{name}} shares {_RISE} as investor takes {{money}} stake",
        "{name} to invest {money} in {region} to meet strong growth",
    ), "{full} said that strong cash flow would fund investment and returns to shareholders."),
    Kind(1.5, -1.6, (
        f"{{name}} shares {_FALL} on bankruptcy fears",
        "{name} warns of default on {money} of debt, credit rating cut",
    ), "{full} warned that it could go bankrupt unless creditors agree to restructure its debt."),
    Kind(20, 0, (
        "{name} to present at [industry|investor|trade] conference in {region}",
        "{name} names new [finance chief|board member|general counsel|head of sales]",
        "{name} sets date for [annual meeting|{quarter} call|investor day]",
        "{name} [moves|renovates|renames] office with {count} staff in {region}",
        "{name} and {other} join [standards|industry|training] group",
        "{name} files routine [proxy|shelf|annual] statement with regulators",
    ), "{full} gave the details in a statement and left its plans unchanged."),
)  # fmt: skip

BACKGROUND = (
    "[The company|{name}] [employs about|has a staff of] {staff} worldwide. "
    "[A spokesperson declined to comment further.|Its rivals include {other}.|"
    "More details are due at its next meeting.|The news came in a filing.]"
)
