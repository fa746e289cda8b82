"""An update as a worked solution: named quantities, the formulas between them, and steps."""
