"""Benchmarks and checks on real data; docs/performance.md says how to run them."""
