"""The default model bundle, found through importlib.resources."""
