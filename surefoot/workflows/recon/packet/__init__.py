"""Evidence packets as plain data: their shapes, routing, blind briefs, reconciliation and validation. Pure."""
