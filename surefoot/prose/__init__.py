"""Pure checks on text: quotes, figures, dates, addresses and secrets."""
