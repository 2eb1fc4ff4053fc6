from corpus.models.accounts import ApiToken, Collection, Invitation, Role, Seat, User
from corpus.models.changes import InputChange
from corpus.models.documents import Document, Tag
from corpus.models.imports import Fingerprint, Import, ImportNote, Outcome, StagedBatch, UploadPart
from corpus.models.jobs import Batch, Job, State, Worker
from corpus.models.people import Authorship, Person, PersonChange, StaffEntry, Suggestion

__all__ = [
    "ApiToken",
    "Authorship",
    "Batch",
    "Collection",
    "Document",
    "Fingerprint",
    "Import",
    "ImportNote",
    "InputChange",
    "Invitation",
    "Job",
    "Outcome",
    "Person",
    "PersonChange",
    "Role",
    "Seat",
    "StaffEntry",
    "StagedBatch",
    "State",
    "Suggestion",
    "Tag",
    "UploadPart",
    "User",
    "Worker",
]
