import pytest

from pyfluency import InputError
from pyfluency.cohort.visits import visit_ranks


@pytest.mark.parametrize(
    "ordered",
    [
        ["-1", "0", "1.5", "2", "10"],
        ["V1", "v2", "Visit 10"],
        ["T0", "T2", "T10"],
        ["ses-02", "ses-10"],
        ["Screening", "Baseline", "Follow-up 2", "follow up 10", "final"],
        ["baseline", "follow-up"],
        ["pre", "post"],
        ["bl", "m06", "m12", "m108"],
        ["baseline", "6 months", "1 year", "18 months"],
        ["baseline", "6-month follow-up", "12-month follow-up"],
        ["baseline_arm_1", "visit_2_arm_1", "visit_10_arm_1"],
        ["first", "second", "fourth"],
        ["2nd", "10th"],
        ["2019-12-31", "2020-02-01", "2020-02-01 14:30:00", "2020-10-01"],
        ["31/12/2019", "01/02/2020", "02/01/2021"],
        ["12/31/2019", "1/12/2020", "2/1/2020"],
        ["3 Dec 2019", "Feb 1, 2020", "01-APR-2020"],
        ["01/02/2019", "02/01/2020"],
        ["20191231", "20200101"],
    ],
)
def test_visits_sort_as_people_mean_them(ordered):
    for typed in (ordered[::-1], sorted(ordered)):
        assert sorted(typed, key=visit_ranks([typed]).get) == ordered


@pytest.mark.parametrize(
    "labels",
    [
        ["01/02/2020", "02/01/2020"],
        ["31/12/2019", "12/31/2020"],
        ["spring", "autumn"],
        ["clinic 1", "home 2"],
        ["V2", "month 6"],
        ["1", "01"],
        ["2020-01-01", "3"],
    ],
)
def test_a_doubtful_order_is_refused(labels):
    with pytest.raises(InputError, match="Number the visits"):
        visit_ranks([labels])


def test_another_persons_date_settles_which_part_is_the_day():
    ranks = visit_ranks([["01/02/2020", "02/01/2020"], ["25/03/2020"]])
    assert ranks["02/01/2020"] < ranks["01/02/2020"]
