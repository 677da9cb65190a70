"""From a question to a query over a run's names, and from its rows to the facts behind them."""
