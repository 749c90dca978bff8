import pytest

from pyfluency import InputError
from pyfluency.cohort.visits import visit_orders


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
        ["Q4 2019", "Q1 2020"],
        ["20JAN19", "15JAN20"],
        ["20th March 2019", "3rd March 2020"],
        ["15012020", "10012021"],
        ["5012020", "10012021"],
        ["11/5/2019 12:00:00 AM", "6/2/2020 12:00:00 AM", "1/15/2021 12:00:00 AM"],
        ["1/5/2020 9:00 AM", "1/5/2020 1:00 PM"],
        ["Day -14", "Day -7", "baseline", "Day 1", "Day 7"],
        ["Day-14", "Day-7", "Day1"],
        ["2 weeks before", "1 week before", "1 week after"],
        ["pre-op", "post-op"],
    ],
)
def test_visits_sort_as_people_mean_them(ordered):
    for typed in (ordered[::-1], sorted(ordered)):
        assert visit_orders([typed]) == [ordered]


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
        ["Baseline", "End of treatment", "Follow-up"],
        ["Spring 2020", "Fall 2020"],
        ["follow-up", "visit 2"],
        ["12 months", "1 year"],
        ["150120", "100121"],
    ],
)
def test_a_doubtful_order_is_refused(labels):
    doubtful, other = visit_orders([labels, ["2", "1"]])
    assert "--visit-order" in doubtful and other == ["1", "2"]


def test_another_persons_date_settles_which_part_is_the_day():
    own = ["01/02/2020", "02/01/2020"]
    assert visit_orders([own, ["31/12/2019"]])[0] == own[::-1]
    assert visit_orders([own, ["12/31/2019"], ["unscheduled"]])[0] == own
    assert isinstance(visit_orders([own, ["12/31/2019"], ["31/12/2019"]])[0], str)


def test_a_given_order_settles_any_labels():
    assert visit_orders([["autumn", "Spring"]], "spring,autumn") == [["Spring", "autumn"]]
    assert "winter" in visit_orders([["winter", "spring"]], "spring,autumn")[0]
    with pytest.raises(InputError, match="names no visit"):
        visit_orders([["1", "2"]], "spring,autumn")
