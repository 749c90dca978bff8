"""Reads word lists and tables from the files that people have, and writes tables."""
