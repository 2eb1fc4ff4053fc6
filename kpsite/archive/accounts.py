"""Who did the work in a restored collection.

An archive cannot speak for an account here. Each name in it gets a stand-in that cannot sign in,
until a manager says who on the team that is.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from django.contrib.auth.hashers import make_password
from django.db import IntegrityError, transaction
from django.db.models import Q, QuerySet

from common.errors import InputError
from corpus.models import Collection, User
from kpsite.archive.tables import TABLES, ArchivedTable

# Nobody can register a name with a space in it.
STAND_IN = " (archived)"
MOST_ACCOUNTS = 2000
LONGEST_NAME = 150


def accounts_for(names: object, restorer: User | None) -> list[User]:
    """Work under the restorer's own name becomes theirs."""
    if not isinstance(names, list) or not all(isinstance(name, str) for name in names):
        raise InputError("The archive is damaged: its accounts are not a list of names.")
    if len(names) > MOST_ACCOUNTS:
        raise InputError(f"An archive names at most {MOST_ACCOUNTS:,} accounts.")
    accounts: list[User] = []
    for name in names:
        is_own = restorer and name == restorer.username and restorer not in accounts
        accounts.append(restorer if restorer and is_own else _stand_in(name, accounts))
    return accounts


def _stand_in(name: str, taken: Sequence[User]) -> User:
    stem = " ".join(name.removesuffix(STAND_IN).split())[: LONGEST_NAME - len(STAND_IN) - 10]
    for tail in ("", f" {len(taken) + 1}"):
        username = f"{stem}{tail}{STAND_IN}"
        user, _ = User.objects.get_or_create(
            username__iexact=username,
            defaults={"username": username, "is_active": False, "password": make_password(None)},
        )
        if user not in taken and not user.is_active:
            return user
    raise InputError(f"The archive names the account “{stem}” more than once.")


def _attributions() -> Iterator[tuple[ArchivedTable, str]]:
    for table in TABLES:
        yield from ((table, f.name) for f in table.fields.values() if f.related_model is User)


def stand_ins_in(collection: Collection) -> QuerySet[User]:
    stand_ins = User.objects.filter(is_active=False, username__endswith=STAND_IN)
    named = Q()
    for table, name in _attributions():
        named |= Q(pk__in=table.rows_in(collection).values(name))
    return stand_ins.filter(named).order_by("username")


@transaction.atomic
def hand_over(collection: Collection, stand_in: User, teammate: User) -> None:
    """Where the teammate has done the same item since, both pieces of work stay as they are."""
    for table, name in _attributions():
        for pk in list(table.rows_in(collection).filter(**{name: stand_in}).values_list("pk")):
            with suppress(IntegrityError), transaction.atomic():
                table.rows.filter(pk__in=pk).update(**{name: teammate})
    # A campaign that had both as annotators keeps the teammate alone.
    stand_in.campaigns.remove(*stand_in.campaigns.filter(collection=collection))
    # Or agreement would take their earlier and their later work for two people's.
    teammate.annotations.filter(item__collection=collection).update(annotator=teammate.username)
