"""The site's own settings, for a real worker that also knows the tests' steps."""

from kpsite.settings import *  # noqa: F403
from kpsite.settings import CELERY_IMPORTS

CELERY_IMPORTS.append("tests.corpus.job_steps")
