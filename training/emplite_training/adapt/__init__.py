"""Teach a bundle a house style from a few marked examples."""
