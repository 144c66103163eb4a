audit:
  cutoffs: 3  # test days after whose cutoff the input is scrambled; each costs one rerun
  stocks: 50  # the reruns use this many stocks, drawn at random; null for all
  models: null  # the models to rerun, such as [ensemble]; null for all
