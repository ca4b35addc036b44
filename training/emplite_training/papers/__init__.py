"""Reproduce the tables of the papers that EmpLite builds on."""
