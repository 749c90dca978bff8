"""Reading lists, scoring them and predicting from them."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

from pyfluency_kernels import __version__ as __version__

from ..cohort.results import Results
from ..core.keywords import names_in, typed
from ..core.lists import Lists
from ..core.notices import Notice, caution_notices, tell
from ..core.options import Names, NormOptions, ReadOptions, ScoringOptions
from ..core.study_options import VisitOptions
from ..io.formats import paths_in
from ..io.reader import read_lists
from ..io.saving import PathLike, write_text
from ..predict.visit import Visit, VisitPredictor, VisitRisk
from ..scoring.languages import language_notices, tally_languages
from ..scoring.model import Model, check_timed, model_file, model_for
from ..scoring.reading import request_for
from ..scoring.scored import Wanted
from ..scoring.task import ListScore, group_bits

if TYPE_CHECKING:
    import pandas as pd


def read(data: Any, task: Names = None, **keywords: Any) -> Lists:
    """Read word lists.

    Args:
        data: A file or folder or several; a pandas, polars or Arrow table; a list of lists of
            words, a dict from IDs to lists, or an Arrow `list<string>` array; or `Lists`.
        task: Names the task where the input does not, and selects it where it holds several.
        keywords: `ReadOptions`.
    """
    (options,) = typed(read, keywords | {"task": task}, ReadOptions)
    lists = read_lists(data, request_for(options))
    tell(lists.notices)
    return lists


class Scorer(Model):
    """Scores word lists and, if it was trained, predicts risk. Threads may share one.

    Args:
        task: A task, or several.
        overrides: A reviewer's corrections, as a file or table. They are not saved in the model.
        keywords: `ScoringOptions`.
    """

    def __init__(self, task: Names = "animals", overrides: Any = None, **keywords: Any) -> None:
        (options,), notices = typed(Scorer, keywords, ScoringOptions), list[Notice]()
        super().__init__(model_file(task, options, notices), overrides, options=options)
        tell(notices)

    def score_list(
        self,
        responses: Sequence[str] | str,
        onsets: Sequence[float] | None = None,
        task: str | None = None,
        measures: Names = None,
    ) -> ListScore:
        """Score one list of responses, or one string of running text. Onsets are in seconds."""
        return self.engine(task).score_list(responses, onsets, group_bits(measures))

    def score(
        self,
        data: Any,
        measures: Names = None,
        threads: int | None = None,
        task: str | None = None,
        totals: bool = False,
        **keywords: Any,
    ) -> "pd.DataFrame":
        """A row of scores for each list in anything that `read` takes.

        Args:
            measures: Groups of measures, or "all". By default counts, clusters and semantic,
                with timing if there are onsets and ica if the model has it.
            threads: By default, all cores.
            totals: Add a row with the sum of each visit's letters.
            keywords: `ReadOptions` and `NormOptions`.
        """
        reading, norms = typed(self.score, keywords, ReadOptions, NormOptions)
        lists = _joined(self._read(data, task, reading), norms, reading)
        return _scores(self, lists, Wanted.of(measures, totals), threads, norms)

    def words(self, data: Any, task: str | None = None, **keywords: Any) -> "pd.DataFrame":
        """The audit trail: a row for each response. The keywords are `ReadOptions`."""
        lists = self._read(data, task, *typed(self.words, keywords, ReadOptions))
        table = self.word_table(lists)
        tell([*lists.notices, *self.closing_notices()])
        return table.to_pandas()

    def report(
        self,
        data: Any,
        path: PathLike,
        measures: Names = None,
        keep: Sequence[str] = (),
        task: str | None = None,
        visit_order: Names = None,
        totals: bool = False,
        **keywords: Any,
    ) -> None:
        """Write one offline HTML page of these lists, with the input's columns in `keep`.

        The keywords are `ReadOptions` and `NormOptions`.
        """
        from ..report.scores import check_size, scores_page

        reading, norms = typed(
            self.report, keywords | {"visit_order": visit_order}, ReadOptions, NormOptions
        )
        lists = _joined(self._read(data, task, reading), norms, reading, names_in(keep))
        check_size(len(lists), lists.source)
        results = Results(self, lists, Wanted.of(measures, totals), norms, reported=True)
        html, notices = scores_page(results, names_in(keep))
        tell([*lists.notices, *notices, *self.closing_notices()])
        write_text(html, path, [lists.source, norms.table, *(paths_in(data) or ())])

    def predict(
        self, data: Any, contributors: int = 3, threads: int | None = None, **keywords: Any
    ) -> "pd.DataFrame":
        """A row for each participant and visit, with its risk or the reason that it has none.

        Args:
            data: Word lists, a table of covariates, or both, as for training.
            contributors: How many features to name for each visit. 0 is faster with forests.
            threads: By default, all cores.
            keywords: `VisitOptions` and `ReadOptions`.
        """
        from ..predict.risks import risk_notices, risks_of

        (options,) = typed(self.predict, keywords, VisitOptions)
        model = self if options.overrides is None else Model(self.file, options.overrides)
        risks = risks_of(model, data, options, contributors, threads)
        tell(risk_notices(model, risks, len(risks.table)))
        return risks.table

    def predict_visit(
        self,
        lists: Mapping[str, Sequence[str] | str] | None = None,
        covariates: Mapping[str, Any] | None = None,
        onsets: Mapping[str, Sequence[float]] | None = None,
        earlier: Sequence[Visit] = (),
    ) -> VisitRisk:
        """One visit's risk, in microseconds where `predict` takes milliseconds.

        Args:
            lists: For each task, its responses or one string of running text.
            covariates: Numbers or labels by name. One that is left out is blank.
            onsets: For each task that was timed, the seconds at which its responses began.
            earlier: For a model that reads history, a tuple for each earlier visit, in order of
                time: its `lists`, its `covariates` and, if it was timed, its `onsets`.
        """
        return self._visit_predictor.predict([*earlier, (lists, covariates, onsets)])

    @cached_property
    def _visit_predictor(self) -> VisitPredictor:
        return VisitPredictor(self)

    def _read(self, data: Any, task: str | None, options: ReadOptions) -> Lists:
        task = self.engine(task).name if task or len(self.tasks) < 2 else None
        return read_lists(data, request_for(replace(options, task=task), scoring=self))


def load(path: PathLike, overrides: Any = None) -> Scorer:
    """Open a model file."""
    return Scorer.load(path, overrides)


def score(
    data: Any,
    task: str | None = None,
    measures: Names = None,
    threads: int | None = None,
    overrides: Any = None,
    totals: bool = False,
    **keywords: Any,
) -> "pd.DataFrame":
    """Score the lists in `data`. Takes `ReadOptions`, `ScoringOptions` and `NormOptions`."""
    reading, scoring, norms = typed(
        score, keywords | {"task": task}, ReadOptions, ScoringOptions, NormOptions
    )
    lists = _joined(read_lists(data, request_for(reading, None, scoring, threads)), norms, reading)
    check_timed(lists.onsets is not None, scoring, lists.source)
    wanted = Wanted.of(measures, totals, scoring.norms)
    return _scores(model_for(lists, task, scoring, overrides), lists, wanted, threads, norms)


def _joined(
    lists: Lists, norms: NormOptions, reading: ReadOptions, keep: Sequence[str] = ()
) -> Lists:
    if norms.table is None:
        return lists
    from ..cohort.demographics import with_demographics

    return with_demographics(lists, norms, reading, keep)


def _scores(
    model: Model, lists: Lists, wanted: Wanted, threads: int | None, norms: NormOptions
) -> "pd.DataFrame":
    wanted.check(norms)
    table, tally = Results(model, lists, wanted, norms, threads).scores()
    tell(
        [
            *lists.notices,
            *caution_notices(tally, "list"),
            *language_notices(tally_languages(table)),
            *model.closing_notices(),
        ]
    )
    return table.to_pandas(split_blocks=True, use_threads=False)
