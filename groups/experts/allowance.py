"""A search takes real work, so an anonymous reader gets only so many a minute."""

import time

from axes.helpers import get_client_ip_address
from django.db.models import F
from django.http import HttpRequest
from django.utils.crypto import salted_hmac

from groups.models import SearchCount

SEARCHES_A_MINUTE = 30


def this_minute() -> int:
    return int(time.time()) // 60


def may_search(request: HttpRequest) -> bool:
    """Counted in the database, so that all web processes share the count."""
    minute = this_minute()
    address = get_client_ip_address(request) or ""
    reader = salted_hmac("expert search", f"{minute} {address}", algorithm="sha256").hexdigest()
    count, is_first = SearchCount.objects.get_or_create(minute=minute, reader=reader)
    if is_first:
        SearchCount.objects.filter(minute__lt=minute - 1).delete()
    within = SearchCount.objects.filter(pk=count.pk, searches__lt=SEARCHES_A_MINUTE)
    return count.searches < SEARCHES_A_MINUTE and bool(within.update(searches=F("searches") + 1))
