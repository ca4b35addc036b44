"""From tokens to a scored text, with a model bundle."""
