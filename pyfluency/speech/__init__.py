"""Recordings to timed words, on this machine. Only this package needs the extra `audio`."""
