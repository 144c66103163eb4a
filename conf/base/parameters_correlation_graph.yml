graph:
  basis: returns  # or levels, as Peng has it, which links any two trending stocks
  neighbours: 10  # each stock's strongest; null for all
  min_correlation: 0.0  # in absolute value
  min_overlap: 252  # shared training days
  steps: 3
