"""From a scored text to the spans to emphasise."""
