"""Generated mutants: see docs/mutants.md."""
