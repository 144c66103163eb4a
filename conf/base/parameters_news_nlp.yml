news_nlp:
  word2vec_sentences: 250000  # a random sample, where the training period has more
  word2vec_epochs: 5
  keywords: 1000
  seed_words: [surge, rise, shrink, jump, drop, fall, plunge, gain, slump]
  category_words: 100
  categories:
    new_product: [released, publish, presented, unveil, unveils, launches]
    acquisition: [acquire, acquisition, merger, takeover, buyout]
    price_rise: [rise, surge, jump, climb, rally]
    price_drop: [fall, drop, plunge, slump, tumble]
    lawsuit: [lawsuit, sued, sues, court, litigation]
    fiscal_report: [earnings, quarterly, revenue, profit, fiscal]
    investment: [invest, investment, stake, funding, financing]
    bankruptcy: [bankruptcy, bankrupt, insolvency, default, creditors]
    government: [government, regulators, congress, federal, senate]
    analysts: [analyst, analysts, upgrades, downgrades, rating]
  # The latest sentences of each stock-day that are parsed for polarity and scored by VADER.
  # Keywords and categories count every sentence.
  parsed_per_row: 3
