"""Groups, what people decide about them, and the machine output that can be rebuilt.

Output is kept in the database, where workers on any machine can reach it.
"""

import uuid
from functools import cached_property

from django.db import models
from django.urls import reverse

from corpus.models import Collection, Document, Job, Person, User
from extraction.text.keys import phrase_key

LONGEST_NAME = 200


class Kind(models.TextChoices):
    """What a member is. Each value is also the name of the field that points at one."""

    DOCUMENT = "document", "Documents"
    PERSON = "person", "People"

    @property
    def noun(self) -> str:
        """Singular and plural, as the `counted` filter takes them."""
        return "person,people" if self == Kind.PERSON else "document,documents"


class Origin(models.TextChoices):
    PICKED = "picked"
    TAG = "tag"
    SEARCH = "search"
    TABLE = "table"
    NEAREST = "nearest", "Nearest peers"
    CLUSTER = "cluster"
    DEPARTMENT = "department"


class Group(models.Model):
    """Written through `groups.changes`, which tells the pipeline."""

    collection = models.ForeignKey(Collection, models.CASCADE, related_name="groups")
    name = models.CharField(max_length=LONGEST_NAME)
    kind = models.CharField(max_length=10, choices=Kind)
    origin = models.CharField(max_length=10, choices=Origin, default=Origin.PICKED)
    # The tag or the search, or the name by which a table or a staff list knows the group.
    rule = models.TextField(blank=True)
    follows_rule = models.BooleanField(default=False)
    # The person whose nearest peers these are. The name says so, and they may opt out.
    around = models.ForeignKey(Person, models.SET_NULL, null=True, related_name="+")
    created_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)
    # What unites the members, and a hash of what that came from.
    themes = models.JSONField(default=list)
    recipe = models.CharField(max_length=32, blank=True)

    class Meta:
        ordering = ["name", "pk"]
        constraints = [
            models.UniqueConstraint(fields=["collection", "kind", "name"], name="one_group_a_name")
        ]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("group", args=[self.pk])

    @property
    def noun(self) -> str:
        return Kind(self.kind).noun

    @property
    def member_ids(self) -> "models.QuerySet[GroupMember, int]":
        return self.members.values_list(self.kind, flat=True)


class GroupMember(models.Model):
    group = models.ForeignKey(Group, models.CASCADE, related_name="members", db_index=False)
    document = models.ForeignKey(Document, models.CASCADE, null=True, related_name="memberships")
    person = models.ForeignKey(Person, models.CASCADE, null=True, related_name="memberships")
    # The group's table, or the staff table, names this member, and so may also take it away.
    is_listed = models.BooleanField(default=False)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["group", "document"], name="document_once_a_group"),
            models.UniqueConstraint(fields=["group", "person"], name="person_once_a_group"),
            models.CheckConstraint(
                condition=models.Q(document=None) ^ models.Q(person=None), name="member_of_one_kind"
            ),
        ]

    def __str__(self) -> str:
        return f"{self.document or self.person} in {self.group}"


LONGEST_PHRASE = 200


class Correction(models.Model):
    """What someone decided about one phrase of a profile. No job or import touches it."""

    person = models.ForeignKey(Person, models.CASCADE, related_name="corrections")
    # The spelling is stored, and not the key, so that keys can be rebuilt.
    phrase = models.CharField(max_length=LONGEST_PHRASE)
    language = models.CharField(max_length=20)
    pinned = models.BooleanField(default=False)
    hidden = models.BooleanField(default=False)
    wording = models.CharField(max_length=LONGEST_PHRASE, blank=True)
    made_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    made_at = models.DateTimeField(auto_now=True)

    human_work = models.Q()
    human_work_name = "profile correction"

    class Meta:
        ordering = ["pk"]
        constraints = [
            models.CheckConstraint(
                condition=~models.Q(pinned=True, hidden=True), name="pinned_or_hidden"
            )
        ]

    def __str__(self) -> str:
        return self.wording or self.phrase

    @property
    def collection(self) -> Collection:
        return self.person.collection

    @cached_property
    def key(self) -> str:
        return phrase_key(self.phrase, self.language)


class Hierarchy(models.Model):
    """The inputs of the word vectors and the network, and the report of their last training."""

    collection = models.OneToOneField(
        Collection, models.CASCADE, primary_key=True, related_name="hierarchy"
    )
    # Without a file's topics, the pairs come from the collection.
    topics_name = models.CharField(max_length=255, blank=True)
    vectors_name = models.CharField(max_length=255, blank=True)
    vectors_file = models.FileField(upload_to="vectors", blank=True, max_length=300)
    seed = models.PositiveIntegerField(default=0)
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    # Of the last attempt, whether it led to a report or to a notice of why there is none.
    documents = models.PositiveIntegerField(default=0)
    trained_at = models.DateTimeField(null=True)
    notice = models.TextField(blank=True)
    # The names of the files behind the model in use, which a failed attempt leaves in place.
    trained_from = models.JSONField(default=dict)
    topics = models.JSONField(null=True)

    def __str__(self) -> str:
        return f"Hierarchy of {self.collection}"


class TuningManager(models.Manager["Tuning"]):
    def get_queryset(self) -> models.QuerySet["Tuning"]:
        return super().get_queryset().defer("model", "learned_from")


class Tuning(models.Model):
    """A default method, an alpha or a contrast model, chosen on a collection's gold."""

    collection = models.ForeignKey(Collection, models.CASCADE, related_name="tunings")
    name = models.CharField(max_length=200)
    is_active = models.BooleanField(default=False)
    method = models.CharField(max_length=50, blank=True)
    alpha = models.FloatField(null=True)
    model_version = models.CharField(max_length=50, blank=True)
    created_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)
    # The ids of the members whose gold it learned from, by kind.
    learned_from = models.JSONField(default=dict)
    model = models.BinaryField(null=True)

    objects = TuningManager()

    class Meta:
        ordering = ["-pk"]
        constraints = [
            models.UniqueConstraint(
                fields=["collection"], condition=models.Q(is_active=True), name="one_active_tuning"
            )
        ]

    def __str__(self) -> str:
        return self.name


class StoredSummary(models.Model):
    document = models.OneToOneField(
        Document, models.CASCADE, primary_key=True, related_name="summary"
    )
    collection = models.ForeignKey(Collection, models.CASCADE, related_name="+", db_index=False)
    digest = models.CharField(max_length=32)
    recipe = models.CharField(max_length=32)
    # That of the analysis.
    stamp = models.CharField(max_length=32, blank=True)
    version = models.CharField(max_length=50)
    # Differs for every document and every summary of it, so that sums of marks reveal any change.
    mark = models.BigIntegerField()
    has_text = models.BooleanField()
    has_body = models.BooleanField()
    data = models.BinaryField()

    class Meta:
        indexes = [models.Index(fields=["collection", "has_body", "has_text", "version"])]

    def __str__(self) -> str:
        return f"Summary of {self.document}"


class FormerSummary(models.Model):
    """That of a text since changed or deleted, kept while stored counts still include it."""

    collection = models.ForeignKey(Collection, models.CASCADE, related_name="+", db_index=False)
    document_number = models.BigIntegerField()
    mark = models.BigIntegerField()
    data = models.BinaryField()

    class Meta:
        indexes = [models.Index(fields=["collection", "document_number"])]

    def __str__(self) -> str:
        return f"Former summary of document {self.document_number}"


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
    # The counts that this one brings up to date.
    amends = models.ForeignKey("self", models.CASCADE, null=True, related_name="+")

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
    # Of the member's documents; of the models and the last full counts; and of the amended counts.
    mark = models.BigIntegerField()
    recipe = models.CharField(max_length=32)
    counts_recipe = models.CharField(max_length=32, blank=True)
    ranking = models.JSONField()

    # A merge of two people leaves these rows where they are.
    is_derived = True

    class Meta:
        indexes = [models.Index(fields=["group", kind]) for kind in Kind.values]

    def __str__(self) -> str:
        return f"{self.document or self.person} among {self.group or 'everyone'}"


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
    # Of each paper's text, in the segment's order.
    digests = models.JSONField(default=list)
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
