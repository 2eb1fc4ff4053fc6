from corpus.models import Collection

ROWS_A_WRITE = 500
"""SQLite has one writer, whom others wait for, and a limit on a statement's parameters."""


def take_turn(collection: Collection) -> None:
    """Until the transaction ends. A job that had not seen an opt-out could otherwise undo it."""
    Collection.objects.select_for_update(no_key=True).only("pk").get(pk=collection.pk)
