"""Open Agent Toolkit's packet format: its shapes and rules, for a packet that any program wrote."""
