from corpus.documents import add_records
from corpus.jobs.batches import work_until_idle
from corpus.models import Job, Seat, State, User
from corpus.readers.record import Author, Record
from kpsite.boot import catch_up

PASSWORD = "a long test password"


def make_user(name, collection=None, role=None):
    user = User.objects.create_user(name, password=PASSWORD)
    if collection:
        Seat.objects.create(collection=collection, user=user, role=role)
    return user


def make_document(collection, title="Tidal turbines", authors=(), **fields):
    fields.setdefault(
        "abstract",
        "Tidal turbines feed the island grid. Salt water wears the rotor bearings, "
        "so divers inspect the tidal turbines every month.",
    )
    record = Record(title=title, authors=[Author(name) for name in authors], **fields)
    return add_records(collection, [record])[0]


def run_jobs():
    """Do all queued work in this process, as a worker would, and expect none of it to fail."""
    work_until_idle()
    failed = Job.objects.filter(batches__state=State.FAILED)
    assert not list(failed.values_list("title", "batches__error"))


def start_as_upgraded():
    """Start the site as if an older version had queued every job so far."""
    Job.objects.filter(params__has_key="version").update(params={})
    catch_up()
