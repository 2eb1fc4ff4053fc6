from functools import cached_property

from django.db import models

from corpus.models import Collection, Person, User
from extraction.text.keys import phrase_key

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
