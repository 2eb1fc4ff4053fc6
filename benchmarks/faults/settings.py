"""The site's own settings, with an app that makes one document deadly and lets traps be set."""

from kpsite.settings import *  # noqa: F403
from kpsite.settings import INSTALLED_APPS

INSTALLED_APPS.append("benchmarks.faults.poison.Poison")
