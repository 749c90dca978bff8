"""What each group of measures costs, against the least work that scoring a list can be.

python -m benchmarks.measures
"""

from dataclasses import replace
from functools import partial

import numpy as np

import pyfluency as pf
from pyfluency_kernels.declarations import GROUPS

from .floor import floor_of
from .timing import cpu_seconds, duration, table
from .workload import drawn_lists, score_table, study_file


def main(count: int = 20_000) -> None:
    lists = drawn_lists(count)
    words = lists.responses.to_pylist()
    # Pauses that lengthen as a list goes on, since these lists were not timed.
    rng = np.random.default_rng(0)
    onsets = [np.cumsum(rng.exponential(np.linspace(1, 6, len(said)))) for said in words]
    timed = replace(lists, onsets=np.concatenate(onsets))
    plain, projection = (
        pf.Scorer("animals"),
        pf.ProximityICA().fit(pf.read(study_file())).projection_,
    )
    task = plain.parts.tasks[0]._replace(projection=projection)
    score = partial(score_table, pf.Scorer.from_parts(plain.parts._replace(tasks=[task])))

    works = {"counts, from text": partial(score, lists, "counts")}
    for group in list(GROUPS)[1:]:
        works[f"+ {group}"] = partial(
            score, timed if group == "timing" else lists, ["counts", group]
        )
    works |= {"all": partial(score, lists, "all"), "all, timed": partial(score, timed, "all")}
    floor, *seconds = cpu_seconds(floor_of(lists.responses), *works.values())
    costs = {"the floor": floor}
    costs |= {name: each - seconds[0] * name.startswith("+") for name, each in zip(works, seconds)}
    rows = ([name, duration(each / count), f"{each / floor:.2f}"] for name, each in costs.items())
    print(table(["measures", "time a list", "floors"], rows))


if __name__ == "__main__":
    main()
