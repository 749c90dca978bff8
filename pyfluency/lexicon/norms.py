"""Published norms for the built-in tasks. They hold for one language."""

import numpy as np

from pyfluency_kernels.norms import Norms
from pyfluency_kernels.text.onsets import USUAL_SECONDS

from .language import Language


def published_norms(task: str, language: Language) -> Norms | None:
    norms = language.settings.get("norms", {})
    if task not in norms:
        return None
    own, source = norms[task], np.frombuffer(norms["source"].encode(), np.uint8)
    weights, lowest, highest = np.array([own["weights"], norms["lowest"], norms["highest"]], float)
    return Norms(
        source, own["intercept"], weights, lowest, highest, own["deviation"], USUAL_SECONDS
    )
