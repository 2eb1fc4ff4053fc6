from django.db import models
from django.urls import reverse

from corpus.models.accounts import Collection
from corpus.models.documents import Document


class PersonQuerySet(models.QuerySet["Person"]):
    def listed(self) -> "PersonQuerySet":
        """Those who appear in the directory, as peers and in search."""
        return self.filter(listed=True)


class Person(models.Model):
    collection = models.ForeignKey(Collection, models.CASCADE, related_name="people")
    name = models.CharField(max_length=300)
    orcid = models.CharField("ORCID", max_length=19, blank=True)
    department = models.CharField(max_length=200, blank=True)
    listed = models.BooleanField(default=True)
    opted_out = models.BooleanField(default=False)

    objects = PersonQuerySet.as_manager()

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("profile", args=[self.pk])


class Authorship(models.Model):
    person = models.ForeignKey(Person, models.CASCADE, related_name="authorships")
    document = models.ForeignKey(Document, models.CASCADE, related_name="authorships")
    position = models.PositiveIntegerField(default=0)
    disowned = models.BooleanField(default=False)

    def __str__(self) -> str:
        return f"{self.person} wrote {self.document}"
