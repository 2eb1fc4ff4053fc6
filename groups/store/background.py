"""What is known of a whole collection: its statistics, its hierarchy and its tuning."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from weakref import WeakKeyDictionary

import numpy as np

from corpus.models import Collection
from extraction.runs.recipes import recipe_of
from groups.engine.member import Member
from groups.engine.statistics import Statistics
from groups.hierarchy.model import HierarchyModel
from groups.methods.base import Background
from groups.methods.contrast_model import ContrastModel, shipped_model
from groups.methods.settings import DEFAULT_ALPHA, GroupSettings
from groups.methods.table import METHODS
from groups.models import Artefact, StoredSummary, Tuning
from groups.store.artefacts import NotReady, artefacts_of, loaded
from groups.store.memory import remembered

STATISTICS = "statistics"
HIERARCHY = "hierarchy"


@dataclass(frozen=True, eq=False)
class RememberingBackground(Background):
    """Centrality does not depend on the peers, and a comparison asks for it a dozen times."""

    known: WeakKeyDictionary[Member, np.ndarray] = field(
        default_factory=WeakKeyDictionary, init=False
    )

    def centralities(self, members: Sequence[Member]) -> list[np.ndarray]:
        new = [member for member in members if member not in self.known]
        self.known.update(zip(new, super().centralities(new), strict=True))
        return [self.known[member] for member in members]


@dataclass(frozen=True)
class Knowledge:
    """Looked up once for a request or a batch, and loaded only as far as it is used."""

    collection: Collection

    @cached_property
    def artefacts(self) -> dict[str, Artefact]:
        return {artefact.name: artefact for artefact in artefacts_of(self.collection)}

    @cached_property
    def tuning(self) -> Tuning | None:
        return self.collection.tunings.filter(is_active=True).first()

    @property
    def is_ready(self) -> bool:
        return STATISTICS in self.artefacts

    @cached_property
    def reads_bodies(self) -> bool:
        """Whether any count may come from a body, even that of a document deleted since."""
        holders = (
            StoredSummary.objects.filter(collection=self.collection, has_body=True),
            Artefact.objects.filter(collection=self.collection, from_bodies=True),
        )
        return any(rows.exists() for rows in holders)

    @property
    def alpha(self) -> float:
        return DEFAULT_ALPHA if not self.tuning or self.tuning.alpha is None else self.tuning.alpha

    @property
    def statistics(self) -> Statistics:
        return loaded(self.artefacts.get(STATISTICS), Statistics.from_bytes)

    @property
    def hierarchy(self) -> HierarchyModel | None:
        stored = self.artefacts.get(HIERARCHY)
        return loaded(stored, HierarchyModel.from_bytes) if stored else None

    @property
    def contrast(self) -> ContrastModel | None:
        if not (tuning := self.tuning) or not tuning.model_version:
            return None
        return remembered(
            tuning.model_version, lambda: ContrastModel.from_bytes(bytes(tuning.model or b""))
        )

    @cached_property
    def background(self) -> Background:
        return RememberingBackground(self.statistics, self.hierarchy, self.contrast)

    def recipe(self, settings: GroupSettings | None = None) -> str:
        """A hash of all that goes into a result, apart from the members."""
        if not self.is_ready:
            raise NotReady
        made_from = [self.artefacts[STATISTICS].recipe, (self.contrast or shipped_model()).version]
        if settings:
            method = METHODS[settings.method]
            hierarchy = self.artefacts.get(HIERARCHY) if method.needs else None
            made_from += [
                method.module.VERSION,
                repr(settings),
                hierarchy.recipe if hierarchy else "",
            ]
        return recipe_of(*made_from)
