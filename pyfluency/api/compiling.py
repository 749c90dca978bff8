"""Running every kernel once on simulated people, so that no later run has to compile."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

from ..core.network_options import NETWORK_METHODS
from ..core.options import Names
from ..learn.methods import TRAINABLE
from .foraging import forage
from .networks import compare_networks, network
from .scorer import Scorer
from .simulate import simulate_cohort
from .studies import fit_norms, train

log = logging.getLogger("pyfluency")


def fill_cache(tasks: Names = None, language: str | None = None) -> None:
    """Also compiles the lexicons of `tasks`. Each step is told, and what it says is not."""
    with _step("scoring"):
        cohort = simulate_cohort(48, ("animals", "letter_f", "letter_l"), n_visits=2)
        normed = fit_norms(cohort, adjust="none")
        normed.score(cohort, "all,norms,change", totals=True)
        Scorer(tasks or "animals", language=language)
        Scorer().words([["xylophant"]])
    with _step("models"):
        animals = cohort[cohort["task"] == "animals"]
        for method in TRAINABLE:
            model = train(
                animals, method=method, outcome="group", positive="impaired", covariates="age"
            )
            for rows in animals, animals[:1]:  # A forest has a kernel for many rows, and for few.
                model.predict(rows.assign(age=None))
            model.predict_visit({"animals": ["cat"]})
    with _step("networks and foraging"):
        few = animals[animals["participant"].isin(animals["participant"].unique()[:20])]
        for method in NETWORK_METHODS:
            network(few, method=method).to_networkx()
        compare_networks(few, "group", permutations=19)
        forage(few[:200])


@contextmanager
def _step(name: str) -> Iterator[None]:
    log.info("Compiling for %s.", name)
    level = log.level
    log.setLevel(logging.ERROR)
    try:
        yield
    finally:
        log.setLevel(level)
