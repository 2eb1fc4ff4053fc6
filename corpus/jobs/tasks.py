from celery import shared_task

from corpus.jobs.waking import WORK_TASK
from corpus.jobs.working import work_until_idle


@shared_task(name=WORK_TASK)
def work() -> None:
    work_until_idle()
