"""Machine output about members among their peers. All of it can be rebuilt."""

import uuid

from django.db import models

from corpus.models import Collection, Document, Person
from groups.models.groups import Group, Kind


class StoredSummary(models.Model):
    document = models.OneToOneField(
        Document, models.CASCADE, primary_key=True, related_name="summary"
    )
    collection = models.ForeignKey(Collection, models.CASCADE, related_name="+", db_index=False)
    digest = models.CharField(max_length=32)
    recipe = models.CharField(max_length=32)
    version = models.CharField(max_length=50)
    # Differs for every document and every state of it, so that sums of marks reveal any change.
    mark = models.BigIntegerField()
    has_text = models.BooleanField()
    has_body = models.BooleanField()
    data = models.BinaryField()

    class Meta:
        indexes = [models.Index(fields=["collection", "has_body", "has_text", "version"])]

    def __str__(self) -> str:
        return f"Summary of {self.document}"


class Artefact(models.Model):
    """Counts, an index or a model that is too large for one row. Its bytes are in its parts."""

    collection = models.ForeignKey(Collection, models.CASCADE, related_name="+", db_index=False)
    group = models.ForeignKey(Group, models.CASCADE, null=True, related_name="+")
    name = models.CharField(max_length=50)
    version = models.CharField(max_length=50)
    # A hash of what it was made from.
    recipe = models.CharField(max_length=32)
    token = models.UUIDField(default=uuid.uuid4)
    # Unset until the last part is written.
    size = models.BigIntegerField(null=True)
    from_bodies = models.BooleanField(default=False)

    class Meta:
        indexes = [models.Index(fields=["collection", "name", "group"])]

    def __str__(self) -> str:
        return self.name


class ArtefactPart(models.Model):
    artefact = models.ForeignKey(Artefact, models.CASCADE, related_name="parts")
    data = models.BinaryField()

    def __str__(self) -> str:
        return f"Part of {self.artefact}"


class StoredRanking(models.Model):
    """A member's phrases in a group or, with no group, among everyone. Without corrections."""

    group = models.ForeignKey(
        Group, models.CASCADE, null=True, related_name="rankings", db_index=False
    )
    document = models.ForeignKey(Document, models.CASCADE, null=True, related_name="+")
    person = models.ForeignKey(Person, models.CASCADE, null=True, related_name="+")
    method = models.CharField(max_length=50)
    # Of the member's documents, and of the peers and the models.
    mark = models.BigIntegerField()
    recipe = models.CharField(max_length=32)
    ranking = models.JSONField()

    # A merge of two people leaves these rows where they are.
    is_derived = True

    class Meta:
        indexes = [models.Index(fields=["group", kind]) for kind in Kind.values]

    def __str__(self) -> str:
        return f"{self.document or self.person} among {self.group or 'everyone'}"
