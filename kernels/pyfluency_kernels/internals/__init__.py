"""All use of Numba beyond its documented interface. It is tested with the versions named here."""

import numba

OLDEST, NEWEST = (0, 65), (0, 68)

if not OLDEST <= tuple(map(int, numba.__version__.split(".")[:2])) <= NEWEST:
    raise ImportError(
        f"pyfluency works with Numba {OLDEST[0]}.{OLDEST[1]} to {NEWEST[0]}.{NEWEST[1]}, and this"
        f" is {numba.__version__}. Run: pip install 'numba=={NEWEST[0]}.{NEWEST[1]}.*'"
    )
