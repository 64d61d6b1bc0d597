"""Benchmarks that drive Palace as its users do. Each module with a `main` prints a markdown table."""
