"""Foraging models: how frequency, meaning and sound steer the choice of each next word."""
