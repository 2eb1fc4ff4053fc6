"""How a lower app sets a higher one going. Apps subscribe in `AppConfig.ready()`.

Subscribers run inside the sender's transaction, so they only mark rows or start jobs.
"""

from collections.abc import Callable
from typing import Generic, ParamSpec

from corpus.models import Collection, Document

P = ParamSpec("P")


class Event(Generic[P]):
    def __init__(self) -> None:
        self.subscribers: list[Callable[P, object]] = []

    def subscribe(self, subscriber: Callable[P, object]) -> None:
        if subscriber not in self.subscribers:
            self.subscribers.append(subscriber)

    def send(self, *args: P.args, **kwargs: P.kwargs) -> None:
        for subscriber in self.subscribers:
            subscriber(*args, **kwargs)


# These documents were added, changed or deleted.
documents_changed: Event[[Collection, list[int]]] = Event()
# A person typed or edited this document, and is waiting to see its phrases.
document_typed: Event[[Document]] = Event()
# The collection's stop phrases were changed.
stop_phrases_changed: Event[[Collection]] = Event()
# Analyses and keyphrases have caught up with the documents.
documents_analysed: Event[[Collection]] = Event()
# The site has started, or an archive was restored, perhaps under other shipped models. The id is
# that of the learned default run, if it had to give way.
models_checked: Event[[Collection, int | None]] = Event()
# Who the people are, who is listed, or who wrote what has changed.
people_changed: Event[[Collection]] = Event()
