"""A backtest's summary as a web page and as Markdown."""
