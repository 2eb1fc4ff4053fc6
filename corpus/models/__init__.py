from corpus.models.accounts import Collection, Invitation, Membership, Role, User
from corpus.models.documents import Document, Tag
from corpus.models.jobs import Batch, Job, State, Worker
from corpus.models.people import Authorship, Person

__all__ = [
    "Authorship",
    "Batch",
    "Collection",
    "Document",
    "Invitation",
    "Job",
    "Membership",
    "Person",
    "Role",
    "State",
    "Tag",
    "User",
    "Worker",
]
