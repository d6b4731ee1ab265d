# SPDX-License-Identifier: MIT
"""The parts of bench_mutants.py."""
