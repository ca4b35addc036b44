"""Benchmarks and load tests. They send load to loopback only."""
