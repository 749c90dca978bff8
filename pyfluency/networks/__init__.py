"""Semantic networks: estimating them from sequences, measuring and comparing them."""
