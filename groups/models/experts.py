"""What expert search stores. It is in the database, where workers on any machine can reach it."""

import uuid

from django.db import models

from corpus.models import Collection, Document


class StoredEncoder(models.Model):
    """The sentence encoder's weights, fetched once for the whole site."""

    name = models.CharField(max_length=500, unique=True)
    version = models.CharField(max_length=16)
    data = models.BinaryField()

    def __str__(self) -> str:
        return self.name


class PaperVector(models.Model):
    document = models.OneToOneField(
        Document, models.CASCADE, primary_key=True, related_name="vector"
    )
    digest = models.CharField(max_length=32)
    # The encoder's version.
    recipe = models.CharField(max_length=32)
    data = models.BinaryField()

    def __str__(self) -> str:
        return f"Vector of {self.document}"


class StoredSegment(models.Model):
    """The index of the papers whose ids fall in one stretch."""

    collection = models.ForeignKey(Collection, models.CASCADE, related_name="+", db_index=False)
    number = models.PositiveBigIntegerField()
    version = models.CharField(max_length=10)
    # A hash of the papers and vectors that it was made from.
    recipe = models.CharField(max_length=32)
    data = models.BinaryField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["collection", "number"], name="one_segment")]

    def __str__(self) -> str:
        return f"Segment {self.number} of {self.collection}"


class PeopleStamp(models.Model):
    """Changes whenever people do, so that each web process knows to read the authorships again."""

    collection = models.OneToOneField(
        Collection, models.CASCADE, primary_key=True, related_name="+"
    )
    token = models.UUIDField(default=uuid.uuid4)

    def __str__(self) -> str:
        return str(self.token)


class PastedText(models.Model):
    """A query that is too long for an address. The address holds its token."""

    collection = models.ForeignKey(Collection, models.CASCADE, related_name="+")
    token = models.UUIDField(default=uuid.uuid4, unique=True)
    by_public = models.BooleanField()
    text = models.TextField()

    def __str__(self) -> str:
        return self.text[:50]


class SearchCount(models.Model):
    """An anonymous reader's searches in one minute. The address is kept only as a keyed hash."""

    minute = models.PositiveBigIntegerField()
    reader = models.CharField(max_length=64)
    searches = models.PositiveIntegerField(default=0)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["minute", "reader"], name="one_count")]

    def __str__(self) -> str:
        return f"{self.searches} searches"
