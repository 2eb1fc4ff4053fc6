"""The site's own settings, but a request with `?stall` stays at work until a file appears."""

import time

from kpsite.settings import *  # noqa: F403
from kpsite.settings import KPSITE_HOME, MIDDLEWARE

MIDDLEWARE.append("tests.ops.stalling.stall")


def stall(get_response):
    def middleware(request):
        while "stall" in request.GET and not (KPSITE_HOME / "go on").exists():
            time.sleep(0.05)
        return get_response(request)

    return middleware
