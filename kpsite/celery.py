import os

from celery import Celery

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "kpsite.settings")
# Checks import every view. The web server and CI run them; a worker need not.
os.environ.setdefault("CELERY_SKIP_CHECKS", "1")

app = Celery("kpsite", include=["corpus.jobs.tasks"])
app.config_from_object("django.conf:settings", namespace="CELERY")
app.set_default()
