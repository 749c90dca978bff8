"""Fills the kernel cache, so that parallel test processes do not each compile the same code."""

import pyfluency as pf
from pyfluency.api.simulate import simulate_cohort
from pyfluency_bindings.bitcode import portable_bitcode

if __name__ == "__main__":
    cohort = simulate_cohort(30, n_visits=1)
    model = pf.train(cohort, outcome="group", positive="impaired", method="clark", n_trees=10)
    model.predict(cohort)
    model.words([["xylophant"]])
    portable_bitcode()
