"""Where the project plugs into Kedro: configuration, lineage and the run's guards."""
