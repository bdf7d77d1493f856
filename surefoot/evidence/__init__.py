"""Pure checks on claims: independence, states and staleness."""
