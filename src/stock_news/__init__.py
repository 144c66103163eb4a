"""Stock forecasts from financial news and prices, scored without looking ahead."""
