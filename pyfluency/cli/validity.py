"""`pyfluency validity`."""

from ..core.notices import tell
from ..core.study_options import Analyses, CohortOptions
from ..evaluation.evidence import findings
from ..io.guarding import check_outputs
from ..io.output import write_table
from .options import Force, Inputs, Output, expand_options

DIGITS = {"estimate": 4, "low": 4, "high": 4, "p": 3, "p_holm": 3}  # significant, when printed


@expand_options
def validity(
    inputs: Inputs,
    asked: Analyses,
    cohort: CohortOptions,
    output: Output = None,
    force: Force = False,
) -> None:
    """Relate fluency measures to other tests, to groups and to later decline."""
    check_outputs([output], [], [*inputs, *cohort.files()], force)
    table, notices = findings(inputs, cohort, asked)
    tell(notices)
    if not output:
        for name, digits in DIGITS.items():
            table[name] = [float(f"{value:.{digits}g}") for value in table[name]]
    write_table(table, output)
