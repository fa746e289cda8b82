"""Error surfaces: planes through weight space, paths across them, and verdicts on those."""
