"""The analyses that a report makes on request.

Each is the module of its name in this package. It defines `parts(report)`, a list of numbers;
`BATCH`, how many a worker takes at once; `measure(report, parts)`, which gives JSON values by
part; and `tables(report, values)`.
"""

from dataclasses import dataclass
from importlib import import_module
from types import ModuleType

from evaluation.models import Report


@dataclass(frozen=True)
class StudyKind:
    name: str
    label: str
    summary: str
    for_documents: bool = False
    for_groups: bool = False

    @property
    def code(self) -> ModuleType:
        return import_module(f"evaluation.studies.{self.name}")


STUDIES = {
    kind.name: kind
    for kind in (
        StudyKind(
            "semantic",
            "Semantic evaluation",
            "How near each method's phrases are to the gold in meaning, by word vectors trained "
            "on each document. It takes about as long as running RVA.",
            for_documents=True,
        ),
        StudyKind(
            "positions",
            "Where the gold ranks",
            "The top, middle and bottom of each ranking against a random pick, a sliding window, "
            "and the sweep over alpha.",
            for_groups=True,
        ),
        StudyKind(
            "kea",
            "KEA's learning curve",
            "How a supervised baseline improves with more of this gold, counting partial matches.",
            for_documents=True,
            for_groups=True,
        ),
    )
}


def studies_for(report: Report) -> dict[str, StudyKind]:
    return {
        name: kind
        for name, kind in STUDIES.items()
        if (kind.for_groups if report.member_kind else kind.for_documents)
    }
