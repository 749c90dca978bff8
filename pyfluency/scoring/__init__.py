"""A model and its engine: scores, the audit trail, overrides and norms."""
