from django.core.files.uploadedfile import SimpleUploadedFile

from tests.factories import make_document


def test_members_added_by_hand_go_only_when_that_is_asked_for(api, at, collection, curator):
    _, by_hand = (make_document(collection, f"Paper {name}", id=name).pk for name in "ab")
    caller = api(curator)

    def upload(name, **fields):
        table = SimpleUploadedFile("groups.csv", f"group,member\n{name},a\n".encode())
        [group] = caller.upload(f"{at}/groups/table", 201, table=table, **fields)
        return group

    group = upload("Health")
    caller.send("patch", f"/groups/{group['id']}", {"add": [by_hand]})
    assert upload("health") == group | {"added_by_hand": [by_hand]}
    assert upload("health", drop_added="true") == group
    assert by_hand not in collection.groups.get().member_ids
