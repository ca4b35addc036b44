"""From spans to marked-up text."""
