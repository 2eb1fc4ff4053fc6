"""Who wrote what. Written through `corpus.people`, which keeps the derived fields in step."""

from django.db import models
from django.urls import reverse

from corpus.models.accounts import Collection, User
from corpus.models.documents import Document

LONGEST_NAME = 300
LONGEST_DEPARTMENT = 200
DECIDED = models.Q(disowned=True) | models.Q(confirmed=True)


class PersonQuerySet(models.QuerySet["Person"]):
    def current(self) -> "PersonQuerySet":
        return self.filter(merged_into=None)

    def listed(self) -> "PersonQuerySet":
        """Those who appear in the directory, as peers and in search."""
        return self.filter(listed=True)

    def public(self) -> "PersonQuerySet":
        """Those whom anonymous readers may see."""
        return self.listed().filter(opted_out=False, withheld=False)

    def alphabetical(self) -> "PersonQuerySet":
        return self.order_by("sort_name", "pk")


class Person(models.Model):
    collection = models.ForeignKey(Collection, models.CASCADE, related_name="people")
    name = models.CharField(max_length=LONGEST_NAME)
    orcid = models.CharField("ORCID", max_length=19, blank=True)
    department = models.CharField(max_length=LONGEST_DEPARTMENT, blank=True)
    # The folded words of every spelling, each after a space. SQLite ignores case only in ASCII.
    search_words = models.TextField(blank=True)
    # Folded, with the family name first.
    sort_name = models.CharField(max_length=LONGEST_NAME, blank=True)
    # The keys of every reading of every spelling, between spaces.
    name_keys = models.TextField(blank=True, default="")
    # Has papers, was not merged away, and is on the staff table if there is one.
    listed = models.BooleanField(default=True)
    opted_out = models.BooleanField(default=False)
    # Opted out, or may be someone who did. So is everyone, until that has been looked into.
    withheld = models.BooleanField(default=True)
    # Every spelling seen during an opt-out, one a line. Papers may go, and the name may change.
    withheld_names = models.TextField(blank=True, default="")
    # The row stays after a merge, for its address and so that the merge can be undone.
    merged_into = models.ForeignKey(
        "self", models.SET_NULL, null=True, blank=True, related_name="absorbed"
    )

    objects = PersonQuerySet.as_manager()

    class Meta:
        indexes = [models.Index(fields=["collection", "sort_name", "id"])]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("profile", args=[self.merged_into_id or self.pk])


class AuthorshipQuerySet(models.QuerySet["Authorship"]):
    def owned(self) -> "AuthorshipQuerySet":
        return self.filter(disowned=False)


class Authorship(models.Model):
    person = models.ForeignKey(Person, models.CASCADE, related_name="authorships", db_index=False)
    document = models.ForeignKey(Document, models.CASCADE, related_name="authorships")
    position = models.PositiveIntegerField(default=0)
    # As the document spells it.
    name = models.CharField(max_length=LONGEST_NAME, blank=True)
    # "Not my paper."
    disowned = models.BooleanField(default=False)
    # A manager's merge or split put the paper with this person, and no import moves it.
    confirmed = models.BooleanField(default=False)
    # What it is filed under: see `corpus.people.reach`.
    family_key = models.BigIntegerField(null=True, blank=True, db_index=True)
    block_key = models.BigIntegerField(null=True, blank=True, db_index=True)
    letters_key = models.BigIntegerField(null=True, blank=True, db_index=True)
    orcid_key = models.BigIntegerField(null=True, blank=True, db_index=True)
    source_key = models.BigIntegerField(null=True, blank=True, db_index=True)

    objects = AuthorshipQuerySet.as_manager()
    human_work = DECIDED
    human_work_name = "authorship decision"

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["person", "document"], name="one_authorship")
        ]
        indexes = [
            models.Index(fields=["document"], condition=DECIDED, name="authorship_decisions")
        ]

    def __str__(self) -> str:
        return f"{self.person} wrote {self.document}"


class StaffEntry(models.Model):
    """A row of the staff table."""

    collection = models.ForeignKey(Collection, models.CASCADE, related_name="staff")
    person = models.ForeignKey(Person, models.CASCADE, related_name="staff_entries")
    name = models.CharField(max_length=LONGEST_NAME)
    orcid = models.CharField(max_length=19, blank=True)
    department = models.CharField(max_length=LONGEST_DEPARTMENT, blank=True)

    def __str__(self) -> str:
        return self.name


class Suggestion(models.Model):
    """That `other` is `person` too or, with no other, that `documents` are a namesake's."""

    collection = models.ForeignKey(Collection, models.CASCADE, related_name="suggestions")
    person = models.ForeignKey(Person, models.CASCADE, related_name="suggestions")
    other = models.ForeignKey(Person, models.CASCADE, null=True, related_name="+")
    documents = models.JSONField(default=list)
    reason = models.TextField()
    strength = models.FloatField(default=0)
    dismissed = models.BooleanField(default=False)

    is_derived = True

    def __str__(self) -> str:
        return self.reason


class PersonChange(models.Model):
    """A manager's merge, split or "someone else", with what is needed to undo it."""

    class Kind(models.TextChoices):
        MERGE = "merge"
        SPLIT = "split"
        APART = "apart"

    collection = models.ForeignKey(Collection, models.CASCADE, related_name="person_changes")
    kind = models.CharField(max_length=5, choices=Kind)
    person = models.ForeignKey(Person, models.CASCADE, related_name="+")
    # By the id of each person merged away, split off or told apart: the rows moved, by relation.
    moves = models.JSONField()
    summary = models.TextField()
    made_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    made_at = models.DateTimeField(auto_now_add=True)
    undone = models.BooleanField(default=False)

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return self.summary

    @property
    def person_ids(self) -> set[int]:
        return {self.person_id, *map(int, self.moves)}
