from corpus.human_work import human_work_in
from corpus.models import Collection
from corpus.people.listing import departments_of
from groups.manage.changes import current_members, sync_groups
from groups.models import Kind, Origin


def on_people_changed(collection: Collection) -> None:
    """The staff table's departments are groups. One that has gone stays if it holds human work."""
    departments = departments_of(collection)
    earlier = list(collection.groups.filter(origin=Origin.DEPARTMENT))
    for group in earlier:
        if group.rule not in departments and human_work_in(group):
            departments[group.rule] = list(current_members(group))
    if departments or earlier:
        sync_groups(collection, Kind.PERSON, Origin.DEPARTMENT, departments, drop_others=True)
