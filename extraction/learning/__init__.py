"""Learning a spec from what the user marked."""
