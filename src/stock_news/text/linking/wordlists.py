"""Generic English and business vocabulary. Nothing here is about a particular company table."""


def _words(text: str) -> frozenset[str]:
    return frozenset(word.replace("_", " ") for word in text.split())


# Writers swap the legal forms of one family, but "Merck KGaA" is not "Merck & Co".
LEGAL_FAMILIES = (
    _words("inc incorporated corp corporation co company cos companies"),
    _words("ltd limited plc"),
    _words("group holding holdings hldg hldgs"),
    _words("llc lp llp"),
    _words("ag sa nv se spa ab asa oyj kgaa gmbh bhd pty sab"),
)
LEGAL = frozenset[str]().union(*LEGAL_FAMILIES)

# The first spelling is the full one. Tables and headlines both use the others.
SPELLINGS = tuple(
    tuple(group.split("/"))
    for group in sorted(
        _words("""
    International/Intl/Int'l National/Natl/Nat'l Financial/Finl/Fin Services/Svcs/Svc/Serv/Service
    Business/Bus Management/Mgmt Manufacturing/Mfg Laboratories/Labs Technologies/Tech/Technology
    Pharmaceuticals/Pharma/Pharmaceutical Communications/Comm Universal/Univl Group/Gp/Grp
    Systems/Sys/System Industries/Inds Brothers/Bros Saint/St Consolidated/Con American/Amer
    Properties/Pptys Products/Prods Resources/Res Electric/Elec General/Gen Motors/Motor &/and
    Bancorp/Bancorporation Corporation/Corp Scientific/Sci United_States/US/U.S.
    """)
    )
)

# Say what a company does, not which one it is.
DESCRIPTORS = _words("""
    aerospace air airlines airways analog asset associates auto automation automotive bancorp
    bancshares bank banco beverage biosciences brands business capital care chemical chemicals
    circuit communications computer data devices digital drilling electric electronics energy
    engineering enterprises entertainment equities equity estate exploration finance financial foods
    fund gas global gold health healthcare homes hospitality hotels industrial industries
    instruments insurance interactive international investment investments investors laboratories
    life lifesciences lines management manufacturing markets materials media medical mining mortgage
    motors natural network networks oil partners petroleum pharmaceuticals platforms power precision
    products properties property real realty reit research resorts resources restaurants rubber
    sciences securities semiconductor services software solutions sons soup steel stores systems
    technologies telecom therapeutics tire trust utilities ventures worldwide & of
""")
# "Berkshire County", "Kellogg School": named after the same place or person.
INSTITUTIONS = _words("""
    academy avenue basin bay beach center centre city college county creek hall high hill hills
    hospital institute island lake mountain museum park river road school square state street
    township university valley
""")

# Named far more often as the source of a rating, an index or a listing than as a stock.
MARKET_VOICES = _words("amex dow fitch ftse moody's morningstar msci nasdaq nyse russell s&p")
ABBREVIATIONS = _words("""
    adr ads ai am api ar atm ca cd cdo cds ceo cfo cms coo cpi dc dna doj ecb eps er erp esg etf eu
    ev faa fbi fcc fda fl ftc fx gdp gps hd hr id imf ip ipo ir irs it la lng m&a md mp mri ms nfl
    ny pc pg pm pmi pr r&d rf rv se sec suv tv uk un us usa usb vc vp vr
    jan feb mar apr jun jul aug sep oct nov dec
""")
PLACES = _words("""
    alabama alaska arizona arkansas california carolina colorado connecticut dakota delaware florida
    georgia hawaii idaho illinois indiana iowa kansas kentucky louisiana maine maryland
    massachusetts michigan minnesota mississippi missouri montana nebraska nevada new_hampshire
    new_jersey new_mexico new_york ohio oklahoma oregon pennsylvania rhode_island tennessee texas
    utah vermont virginia washington wisconsin wyoming new_england puerto_rico united_states
    atlanta baltimore boston bristol brooklyn chicago cincinnati cleveland dallas denver detroit
    hollywood houston las_vegas los_angeles manhattan memphis miami norfolk philadelphia phoenix
    pittsburgh portland san_diego san_francisco seattle tampa amsterdam beijing berlin dubai
    hong_kong london moscow paris shanghai sydney tokyo toronto zurich africa america americas asia
    atlantic europe pacific midwest argentina australia brazil britain canada chile china colombia
    france germany greece india indonesia ireland israel italy japan korea mexico norway peru qatar
    russia saudi singapore spain sweden switzerland taiwan turkey vietnam african american asian
    australian british canadian chinese deutsche dutch european french german hawaiian indian
    japanese korean mexican nordic swiss north south east west latin northeast northwest southeast
    latam zealand
""")

ARTICLES = _words("a an the")
FUNCTION_WORDS = ARTICLES | _words("""
    about across after again against ahead all also amid among and are as at be before behind beyond
    both but by can could despite did does down during even for from had has have he how i if in
    inside into is it its just like likely may might more most must near no not now of off on once
    only onto or out over set she should since so still than that their then there these they this
    those though through to too toward under unlike until up v versus via vs was we were what when
    where whether which while who why will with within without won't would yet
    monday tuesday wednesday thursday friday saturday sunday former rival ex
""")
MONTHS = _words("""
    january february march april june july august september october november december
""")
HONORIFICS = _words("dr gov judge lord mayor mr mrs ms president prof rep sen senator sir st")

# After a name, these show that its bearer acts or owns.
AUXILIARIES = _words("""
    can could did does had has is may might must said says sees set should to was will won won't
    would beat bought cut fell hit lost made paid rose saw sold told took
    bullish cautious confident optimistic poised ready unlikely upbeat
""")
BUSINESS_VERBS = _words("""
    acquire affirm announce appoint beat boost buy close complete cut declare downgrade expand file
    forecast hire invest lower merge miss plunge post raise reaffirm recall report sell settle soar
    surge tumble upgrade
""")
BUSINESS_NOUNS = _words("""
    acquisition bid board bond bonds buyback buyout chief customers deal employees exec execs
    executive executives forecast founder guidance investor investors lawsuit loss merger outlook
    patent plant results sales spokesman spokeswoman stake store stores supplier suppliers takeover
    unit workers
""")
FINANCE_NOUNS = _words("""
    1q 2q 3q 4q 1st-qtr 2nd-qtr 3rd-qtr 4th-qtr ceo cfo chairman dividend earnings eps first-quarter
    fourth-quarter ipo profit profits q1 q2 q3 q4 qtr quarterly revenue same-store second-quarter
    shareholder shareholders shares stock third-quarter
""")
# Rare in everyday English, but all over financial news with no company meant.
NEWS_WORDS = (
    BUSINESS_NOUNS
    | FINANCE_NOUNS
    | _words("""
    consumer consumers credit crypto cyber employers eur euro hedge income macro micro mlp multi
    nano premier retail treasury usd
""")
)
# After an ordinary word, these show that it is meant as one: "Visa rules", "Target price".
PLAIN_SEQUELS = _words("""
    applications between corn crop crops curbs date dates fees holders jungle levels narrows
    persists price prices rainforest range rate rates region requirements restrictions rules states
    waiver widens year
""")
# A broker's or a pollster's name before these is a credit, not news of that company.
COMMENTATORS = _words("analyst analysts economist economists strategist strategists")

# A full stop after these ends a sentence only before one of the openers.
STOPPED = _words("""
    Inc Corp Co Cos Ltd Bros Intl Mr Mrs Ms Dr Prof Sen Rep Gov Gen Lt Col Jr Sr St Mt Ft No vs Jan
    Feb Mar Apr Aug Sep Sept Oct Nov Dec Calif Conn Fla Ill Mass Mich Minn Pa Va Wash
""")
OPENERS = _words("""
    A An After Also And As At But For He However I If In It Its On She So Shares Some Still That The
    Their There These They This We When While
""")
