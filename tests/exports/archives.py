import io
import json
from zipfile import ZipFile

from corpus.models import Collection
from kpsite.archive.restore import restore
from kpsite.archive.zip_file import archive_of, opened


def members_of(collection):
    with ZipFile(io.BytesIO(b"".join(archive_of(collection)))) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def packed(members):
    with ZipFile(file := io.BytesIO(), "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()


def changed(members, table, **values):
    """With these values in the table's first row."""
    first, _, rest = members[f"{table}.jsonl"].partition(b"\n")
    line = json.dumps(json.loads(first) | values).encode()
    return members | {f"{table}.jsonl": line + b"\n" + rest}


def restored(members, user=None, collection=None):
    collection = collection or Collection.objects.create(name="Papers")
    with opened(io.BytesIO(packed(members))) as archive:
        restore(archive, collection, user)
    return collection
