from groups.models.groups import Group, GroupMember, Kind, Origin
from groups.models.learning import Hierarchy, Tuning
from groups.models.stored import Artefact, ArtefactPart, StoredRanking, StoredSummary

__all__ = [
    "Artefact",
    "ArtefactPart",
    "Group",
    "GroupMember",
    "Hierarchy",
    "Kind",
    "Origin",
    "StoredRanking",
    "StoredSummary",
    "Tuning",
]
