"""Measurements of Gid. `python -m benchmarks` times every feature."""
