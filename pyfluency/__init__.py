"""Scores verbal fluency lists and runs trained models of cognitive decline."""

import lazy_loader

# The names in __init__.pyi load on first use: scikit-learn alone takes seconds.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
