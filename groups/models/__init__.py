from groups.models.corrections import Correction
from groups.models.experts import (
    PaperVector,
    PastedText,
    PeopleStamp,
    SearchCount,
    StoredEncoder,
    StoredSegment,
)
from groups.models.groups import Group, GroupMember, Kind, Origin
from groups.models.learning import Hierarchy, Tuning
from groups.models.stored import Artefact, ArtefactPart, StoredRanking, StoredSummary

__all__ = [
    "Artefact",
    "ArtefactPart",
    "Correction",
    "Group",
    "GroupMember",
    "Hierarchy",
    "Kind",
    "Origin",
    "PaperVector",
    "PastedText",
    "PeopleStamp",
    "SearchCount",
    "StoredEncoder",
    "StoredRanking",
    "StoredSegment",
    "StoredSummary",
    "Tuning",
]
