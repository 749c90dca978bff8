"""The Python API. Only here do keywords become typed options, and notices reach the log."""
