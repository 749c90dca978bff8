"""Models of test batteries and biomarkers, as scikit-learn classifiers."""
