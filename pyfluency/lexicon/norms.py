"""Published norms for the built-in tasks."""

import numpy as np

from pyfluency_kernels.norms import Norms
from pyfluency_kernels.text.onsets import USUAL_SECONDS

# Intercept; weights of age, female sex and education; root mean squared error.
_UDS3 = {
    "animals": (22.6, -0.148, 0.345, 0.567, 5.239911),
    "vegetables": (14.435, -0.083, 2.495, 0.312, 4.017783),
    "letter_f": (11.666, -0.052, 0.535, 0.417, 4.529061),
    "letter_l": (10.247, -0.051, 0.627, 0.447, 4.255744),
}


def published_norms(task: str) -> Norms | None:
    """The UDS3 regression for a built-in task, where there is one."""
    if task not in _UDS3:
        return None
    intercept, *weights, deviation = _UDS3[task]
    lowest, highest = np.array([[50.0, 0, 6], [100, 1, 30]])
    source = np.frombuffer(b"NACC UDS3 (Weintraub et al. 2018)", np.uint8)
    return Norms(source, intercept, np.array(weights), lowest, highest, deviation, USUAL_SECONDS)
