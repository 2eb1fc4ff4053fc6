"""A real `kpsite serve` with its worker, used over loopback by its pages and its API."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from html import unescape
from subprocess import Popen
from typing import Any

import psutil
import requests
from django.db.models import Q

from benchmarks.common import KPSITE
from benchmarks.sites import Site, Visitor, family_of, wait_until
from benchmarks.speed.timing import Timing, expect, timed
from corpus.accounts import issue_token
from corpus.jobs.control import cancel_job
from corpus.models import Job, State, User

POLLING_SECONDS = 0.02
LONGEST_JOB_SECONDS = 3600


@contextmanager
def serving(site: Site, *options: str) -> Iterator[Popen[bytes]]:
    """It is stopped gently, or its worker would still count as alive at the next start."""
    server = site.start(*KPSITE, "serve", *options)

    def is_healthy() -> bool:
        expect(server.poll() is None, f"kpsite serve ended: {site.log.read_text()[-300:]}")
        with suppress(requests.ConnectionError):
            return Visitor(site).get("/healthz").ok
        return False

    try:
        wait_until(is_healthy, pause=POLLING_SECONDS)
        yield server
    finally:
        server.terminate()
        server.wait()


def succeeded(response: requests.Response, *statuses: int) -> requests.Response:
    complaint = f"{response.request.path_url[:80]} answered {response.status_code}"
    expect(response.status_code in statuses, f"{complaint}: {response.text[:200]}")
    return response


class ServedSite:
    """Its user manages the site. This process's models look into its database."""

    def __init__(self, site: Site, server: Popen[bytes]) -> None:
        self.web, self.user = psutil.Process(server.pid), User.objects.create_superuser("manager")
        self.visitor = Visitor(site, self.user)
        self.authorization = {"Authorization": f"Bearer {issue_token(self.user, 'Benchmark')}"}

    def call(self, method: str, path: str, **options: Any) -> requests.Response:
        url = f"{self.visitor.site.url}/api/v1{path}"
        answer = self.visitor.http.request(method, url, headers=self.authorization, **options)
        return succeeded(answer, 200, 201, 202, 204)

    def get(self, path: str, **query: Any) -> Any:
        return self.call("GET", path, params=query).json()

    def post(self, path: str, **body: Any) -> Any:
        return self.call("POST", path, json=body).json()

    def visit(self, path: str) -> requests.Response:
        return succeeded(self.visitor.get(path), 200)

    def submit(self, path: str, files: Any = None, **values: object) -> str:
        """The address that the form leads to. One that is shown again was refused."""
        return succeeded(self.visitor.post(path, files, **values), 302).headers["Location"]

    def finish_jobs(self, **which: object) -> None:
        active = Job.objects.active().filter(**which)
        wait_until(lambda: not active.exists(), LONGEST_JOB_SECONDS, POLLING_SECONDS)

    def cancel_jobs(self) -> None:
        while job := Job.objects.active().first():
            cancel_job(job.pk)

    def time_answer(self, ask: Callable[[], Any], is_right: Callable[[Any], object]) -> Timing:
        answer, timing = timed(ask, [self.web])
        expect(is_right(answer), f"a wrong answer: {str(getattr(answer, 'text', answer))[:200]}")
        return timing

    def time_page(self, path: str, shows: str | Callable[[], str]) -> Timing:
        """A function is asked only afterwards, so that it warms no cache."""
        page, timing = timed(lambda: self.visit(path), [self.web])
        text = shows if isinstance(shows, str) else shows()
        expect(text and text in unescape(page.text), f"{path[:80]} does not show “{text}”")
        return timing

    def time_get(self, path: str, holds: str, **query: Any) -> Timing:
        return self.time_answer(lambda: self.get(path, **query), lambda answer: answer[holds])

    def time_post(self, path: str, holds: str, **body: Any) -> Timing:
        return self.time_answer(lambda: self.post(path, **body), lambda answer: answer[holds])

    def time_jobs(self, start: Callable[[], object], **which: object) -> Timing:
        """From the request until every job that it sets going, directly or not, has ended.

        `which` narrows the jobs that are waited for.
        """

        def work() -> None:
            start()
            self.finish_jobs(**which)

        self.finish_jobs()
        last = Job.objects.order_by("pk").last()
        _, timing = timed(work, family_of(self.web))
        jobs = Job.objects.filter(pk__gt=last.pk if last else 0, **which)
        expect(jobs.exists(), "no job was started")
        failed = jobs.filter(~Q(state=State.DONE) | Q(failed__gt=0)).first()
        expect(not failed, f"the job “{failed}” failed: {failed and failed.error}")
        return timing
