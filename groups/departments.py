from corpus.models import Collection
from corpus.people.listing import departments_of
from groups.manage.changes import sync_groups
from groups.models import Kind, Origin


def on_people_changed(collection: Collection) -> None:
    """The staff table's departments are groups."""
    departments = departments_of(collection)
    if departments or collection.groups.filter(origin=Origin.DEPARTMENT).exists():
        sync_groups(collection, Kind.PERSON, Origin.DEPARTMENT, departments, drop_others=True)
