"""How to turn the rows of one source into lists."""

from dataclasses import dataclass, field

from ..core.options import LAYOUTS, ReadOptions
from .request import Request
from .responses import Block
from .sheet import Sheet
from .times import Clock

Trait = tuple[str, object]


@dataclass
class Plan:
    """What each column is for.

    Attributes:
        layout: "long" where a list has many rows, else "wide" or "cell".
        within: Columns, such as a site's, within which the participants' IDs are unique.
        tasks: Those that the source names.
        running: Whether the response cells hold text with several responses each.
        labels: The task that each label in the task column means, where not the obvious one.
        speaker: The column that says who spoke, and its label for the participant.
        markers: Columns that are blank in the rows of other forms of a REDCap project.
        times: For each block that has times, the role that their name suggests and their columns.
        start, end: The columns that say when a test starts, and when a spoken word ends.
        duration: The tests' seconds, if the source says.
        unseen: Columns that were blank when the plan was made.
        sample: The rows that it was made from.
        traits: What the columns without a role are known to do, such as to vary within a list.
        clock: How to read the times. The first rows that have any settle it.
    """

    layout: str
    blocks: list[Block]
    participant: str | None
    visits: list[str]
    task: str | None
    position: str | None
    times: dict[Block, tuple[str, Block]]
    running: bool
    markers: list[str]
    fill_down: bool
    labels: dict[str, str | None]
    speaker: tuple[str, str] | None
    request: Request
    within: list[str]
    tasks: list[str]
    start: str | None
    end: str | None
    duration: float
    unseen: list[str]
    sample: Sheet
    traits: set[Trait] = field(default_factory=set)
    clock: Clock | None = None

    @property
    def reading(self) -> tuple[object, ...]:
        """Equal for two plans that read any rows alike."""
        roles = self.columns, self.keys, self.times, self.start, self.speaker, self.markers
        return *roles, self.layout, self.running, str(self.duration)

    @property
    def options(self) -> ReadOptions:
        return self.request.options

    @property
    def is_one_visit(self) -> bool:
        """Whether the caller says that no more columns tell visits apart."""
        return str(self.options.visit_column or "").casefold().endswith("none")

    @property
    def as_one(self) -> str:
        """The option that says so."""
        if self.visits:
            return f'--visit-column "{",".join(self.visits)},none"'
        return "--visit-column none"

    @property
    def as_two(self) -> str:
        """How to tell two lists apart."""
        if self.visits:
            return f'give each its own "{self.visits[-1]}"'
        return "tell them apart in a column and name it with --visit-column"

    @property
    def keys(self) -> list[str]:
        return [name for name in (self.participant, *self.within, *self.visits, self.task) if name]

    @property
    def columns(self) -> list[str]:
        """Every column that has a role."""
        blocks = [*self.blocks, *(times for _, times in self.times.values())]
        cells = [name for block in blocks for name in block.columns]
        return [*self.keys, *cells, *filter(None, [self.position, self.end])]

    @property
    def heeded(self) -> frozenset[str]:
        roles = {role for role, _ in self.times.values()}
        acts = {
            "task_column": self.task,
            "position_column": self.position,
            "onset_column": "onset" in roles,
            "interval_column": "interval" in roles,
            "time_unit": roles,
            "start_column": self.start,
            "layout": self.layout == self.options.layout,
            "speaker": self.speaker,
        }
        return frozenset(
            ["participant_column", "visit_column", "response_column", *filter(acts.get, acts)]
        )

    def __str__(self) -> str:
        roles = {
            "participant": self.participant,
            "visit": '" + "'.join(self.visits),
            "task": self.task,
            "order": self.position,
        }
        parts = [f'{role} "{name}"' for role, name in roles.items() if name]
        parts.append("responses " + ", ".join(map(str, self.blocks)))
        if self.clock and self.clock.kind:
            parts += [f"times {times} ({self.clock})" for _, times in self.times.values()]
        return f"{LAYOUTS[self.layout]}: {', '.join(parts)}"
