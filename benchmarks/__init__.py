"""Benchmarks and fault drills. They send load to loopback only."""
