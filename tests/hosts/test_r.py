"""The R package: R's own checks, and data frames as researchers have them."""

import io

import pandas as pd
import pytest

from benchmarks.programs import run
from benchmarks.specimens import SPECIMENS, cohort, trained

pytestmark = pytest.mark.platforms

SETUP = """library(pyfluency); model <- fluency_model("m.pfm"); words <- read.csv("words.csv")
set.seed(1); words$position <- seq_len(nrow(words)); """


@pytest.fixture(scope="module")
def table():
    return cohort(SPECIMENS["linear"][0], seed=1)


@pytest.fixture
def in_r(rscript, table, tmp_path):
    trained("linear").save(tmp_path / "m.pfm")
    table.to_csv(tmp_path / "words.csv", index=False)

    def frame(code):
        (tmp_path / "code.R").write_text(f"{SETUP} write.csv({{ {code} }}, row.names = FALSE)")
        return pd.read_csv(io.StringIO(run(*rscript, "code.R", cwd=tmp_path)))

    return frame


def test_r_cmd_check_notes_only_the_compiled_library(built, tool, tmp_path):
    run(tool("R"), "CMD", "build", built() / "r/pyfluency", cwd=tmp_path)
    # The check would otherwise look for CRAN.
    (tmp_path / "src/contrib").mkdir(parents=True), (tmp_path / "src/contrib/PACKAGES").touch()
    (tmp_path / "profile").write_text(f'options(repos = c(CRAN = "file://{tmp_path}"))')
    check = ["R", "CMD", "check", "--no-manual", *tmp_path.glob("*.tar.gz")]
    report = run("env", f"R_PROFILE_USER={tmp_path}/profile", *check, cwd=tmp_path)
    assert "\nStatus: 1 NOTE\n" in report and "libraries:\n  tools/libpyfluency.a\n" in report


@pytest.mark.parametrize(
    "change",
    [
        "",
        "words <- words[sample(nrow(words)), ]",
        "names(words) <- toupper(names(words)); words$TASK <- toupper(words$TASK)",
        "words[] <- lapply(words, function(column) factor(paste0(column, ' ')))",
        "words <- rbind(words, transform(words[1, ], response = 'N/A', position = 0, onset = NA))",
        "words$not.valid <- 'n/a'; names(words)[names(words) == 'task'] <- 'Category'",
        "words$age[duplicated(words[c('participant', 'visit')])] <- NA",
    ],
)
def test_a_data_frame_gives_pythons_scores_and_risks(in_r, table, change):
    scorer, keys = trained("linear"), ["participant", "visit"]
    for call, expected in ("scores", scorer.score(table, "all")), ("risks", scorer.predict(table)):
        found = in_r(f"{change}\nfluency_{call}(model, words)")
        found["participant"] = found["participant"].str.strip()
        expected = expected.astype({"visit": int})
        names = [name for name in expected.select_dtypes("number") if name not in keys]
        found, expected = (
            each.sort_values(keys)[names].astype(float) for each in (found, expected)
        )
        assert found.to_numpy() == pytest.approx(expected.to_numpy(), abs=1e-6, nan_ok=True)


def test_a_doubtful_data_frame_is_refused_with_its_cause(in_r):
    faults = {
        "names(words)[names(words) == 'visit'] <- 'wave'": "no column visit. Name it with",
        "words$participant[3] <- NA": "Row 3 has no participant",
        "words$age[2] <- 99": "the column age has several values",
        "words$sex <- 'X'": 'sex: "X" is no level',
        "words$mmse <- NULL": "no column mmse",
        "words$onset[1] <- '0:05'": '"0:05", which is no number',
        "words$position[2] <- 1": "a position is missing or comes twice",
        "words$task <- 'boats'": 'task "boats" is not in this model',
        "words$participant[1] <- tolower(words$participant[1])": "only in letter case",
        "words$visit[words$visit == 2] <- -99": "no codes such as",
        "words$ruling <- 'good'": '"good" is not a ruling',
        "words$visit <- paste0('V', words$visit)": "their order is not known",
    }
    calls = (f"local({{ {fault}; fluency_risks(model, words) }})" for fault in faults)
    caught = ", ".join(f"tryCatch({call}, fluency_error = conditionMessage)" for call in calls)
    for message, cause in zip(in_r(f"c({caught})")["x"], faults.values(), strict=True):
        assert cause in message
