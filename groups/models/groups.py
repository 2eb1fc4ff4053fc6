from django.db import models
from django.urls import reverse

from corpus.models import Collection, Document, Person, User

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
    """Written through `groups.manage.changes`, which sets the refresh of its results going."""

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
    # What unites the members, and a hash of all that this and the stored rankings came from.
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
