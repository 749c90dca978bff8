"""A study's lists and tables joined into visits, with their outcomes and covariates."""
