"""What each group of measures costs, against the least work that scoring a list can be.

python -m benchmarks.measures
"""

from dataclasses import replace
from functools import partial

import numpy as np

import pyfluency as pf
from benchmarks.workload import score_table
from pyfluency_kernels.declarations import GROUPS

from .timing import cpu_seconds, duration, table
from .workload import UCSD, floor_seconds, real_lists


def main(count: int = 20_000) -> None:
    lists = real_lists(count)
    words = lists.responses.to_pylist()
    # Pauses that lengthen as a list goes on, since these lists were not timed.
    rng = np.random.default_rng(0)
    onsets = [np.cumsum(rng.exponential(np.linspace(1, 6, len(said)))) for said in words]
    timed = replace(lists, onsets=np.concatenate(onsets))
    plain, projection = pf.Scorer("animals"), pf.ProximityICA().fit(pf.read(UCSD)).projection_
    task = plain.parts.tasks[0]._replace(projection=projection)
    score = partial(score_table, pf.Scorer.from_parts(plain.parts._replace(tasks=[task])))

    works = {"counts, from text": partial(score, lists, "counts")}
    for group in list(GROUPS)[1:]:
        works[f"+ {group}"] = partial(
            score, timed if group == "timing" else lists, ["counts", group]
        )
    works |= {"all": partial(score, lists, "all"), "all, timed": partial(score, timed, "all")}
    floor, seconds = floor_seconds(words), cpu_seconds(*works.values())
    costs = {"the floor": floor}
    costs |= {name: each - seconds[0] * name.startswith("+") for name, each in zip(works, seconds)}
    rows = ([name, duration(each / count), f"{each / floor:.2f}"] for name, each in costs.items())
    print(table(["measures", "time a list", "floors"], rows))


if __name__ == "__main__":
    main()
