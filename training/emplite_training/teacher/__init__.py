"""Large pretrained models, which write and label lines for the student."""
