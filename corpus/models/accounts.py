"""Who may work where: accounts, collections, seats and invitations."""

from typing import Any

from axes.models import AccessAttempt
from django.contrib.auth.models import AbstractUser, UserManager
from django.db import models
from django.db.models.functions import Lower
from django.urls import reverse

from common.storage import dropping_files


class Role(models.IntegerChoices):
    """Each role may do all that the lower ones may."""

    PUBLIC = 0, "Anonymous reader"
    VIEWER = 1
    ANNOTATOR = 2
    CURATOR = 3
    MANAGER = 4


TEAM_ROLES = Role.choices[1:]


class AnyCaseUserManager(UserManager["User"]):
    def get_by_natural_key(self, username: str | None) -> "User":
        return self.named(username or "").get()

    def named(self, name: str) -> models.QuerySet["User"]:
        """SQLite knows the letter cases only of ASCII, so there "Émile" is looked for here."""
        if name.isascii() or self.filter(username=name).exists():
            return self.filter(username__iexact=name)
        names = self.order_by("pk").values_list("pk", "username")
        return self.filter(pk=next((pk for pk, each in names if each.lower() == name.lower()), 0))

    def registered(self) -> models.QuerySet["User"]:
        """Nobody can register a name with a space. Those stand in for an archive's accounts."""
        return self.exclude(username__contains=" ").order_by("username")

    def site_managers(self) -> models.QuerySet["User"]:
        return self.registered().filter(is_superuser=True, is_active=True)


class User(AbstractUser):
    """A superuser manages the site, and is a manager of every collection."""

    objects = AnyCaseUserManager()  # type: ignore[misc]

    class Meta:
        constraints = [models.UniqueConstraint(Lower("username"), name="one_user_a_name")]

    def save(self, *args: Any, **options: Any) -> None:
        """Here, so that `kpsite manage changepassword` also lets a locked-out manager back in."""
        if getattr(self, "_password", None) is not None:
            self.end_lock_out()
        super().save(*args, **options)

    def end_lock_out(self) -> None:
        AccessAttempt.objects.filter(username=self.username.casefold()).delete()

    def role_given(self, role: int) -> Role:
        """What a seat with this role comes to."""
        return Role.MANAGER if self.is_superuser else Role(role)


class CollectionManager(models.Manager["Collection"]):
    def get_queryset(self) -> models.QuerySet["Collection"]:
        return super().get_queryset().filter(is_deleted=False)


class Collection(models.Model):
    name = models.CharField(max_length=200)
    description = models.TextField(blank=True)
    stop_phrases = models.TextField(
        blank=True, help_text="One a line. No method returns these phrases, or parts of them."
    )
    published = models.BooleanField(default=False)
    revision = models.PositiveIntegerField(default=0)
    created_at = models.DateTimeField(auto_now_add=True)
    # It is hidden from everybody, while a job deletes its rows.
    is_deleted = models.BooleanField(default=False)

    objects = CollectionManager()

    class Meta:
        ordering = ["name", "pk"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("collection", args=[self.pk])

    def delete(self, *args: Any, **options: Any) -> tuple[int, dict[str, int]]:
        with dropping_files():
            return super().delete(*args, **options)

    @property
    def collection(self) -> "Collection":
        """Like all that it holds, so that one access check serves both."""
        return self


class Seat(models.Model):
    """A user's place on a collection's team."""

    collection = models.ForeignKey(Collection, models.CASCADE, related_name="seats")
    user = models.ForeignKey(User, models.CASCADE, related_name="seats")
    role = models.PositiveSmallIntegerField(choices=TEAM_ROLES)
    # The profile that the user may correct as their own.
    person = models.ForeignKey("Person", models.SET_NULL, null=True, blank=True, related_name="+")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["collection", "user"], name="one_seat_a_user")
        ]

    def __str__(self) -> str:
        return f"{self.user} in {self.collection}"

    @property
    def actual_role(self) -> Role:
        return self.user.role_given(self.role)


class Invitation(models.Model):
    """A link that works once. Without a collection, it creates the site's first account."""

    collection = models.ForeignKey(
        Collection, models.CASCADE, null=True, related_name="invitations"
    )
    role = models.PositiveSmallIntegerField(choices=TEAM_ROLES)
    person = models.ForeignKey("Person", models.CASCADE, null=True, blank=True, related_name="+")
    token_hash = models.CharField(max_length=64, unique=True)
    created_by = models.ForeignKey(User, models.CASCADE, null=True, related_name="+")
    expires_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"Invitation to {self.collection or 'the site'}"


class ApiToken(models.Model):
    """Stands for its owner in API calls. It has no rights of its own."""

    user = models.ForeignKey(User, models.CASCADE, related_name="api_tokens")
    name = models.CharField(max_length=100)
    token_hash = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(auto_now_add=True)
    used_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return self.name
