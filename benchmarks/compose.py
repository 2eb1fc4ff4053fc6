"""Runs the commands and health checks of `docker compose config --format json` as processes.

Volumes become folders, and services' addresses become ports on loopback. No image is involved.
"""

import json
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from graphlib import TopologicalSorter
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import requests

from benchmarks.servers import POSTGRES_USER, free_port, postgres_program
from benchmarks.sites import wait_until

WORKERS = 2
PASSWORD = "only for this check"


class Stack:
    def __init__(self, config: dict[str, Any], folder: Path) -> None:
        self.services, self.folder = config["services"], folder
        self.ports = {port: str(free_port()) for port in ("5432", "6379", "8000")}
        folder.chmod(0o755)
        for volume in config["volumes"]:
            (folder / volume).mkdir()

    def localised(self, service: str, text: str) -> str:
        text = text.replace("$$", "$").replace("0.0.0.0", "127.0.0.1")
        text = text.replace("redis-server", "redis-server --bind 127.0.0.1")
        text = re.sub(rf"@({'|'.join(self.services)}):", "@127.0.0.1:", text)
        text = re.sub(rf"\b({'|'.join(self.ports)})\b", lambda port: self.ports[port[0]], text)
        for volume in self.services[service]["volumes"]:
            place = str(self.folder / volume["source"])
            text = re.sub(rf"(?<![\w/-]){volume['target']}\b", place, text)
        return text

    def start(self, service: str, *command: str, **options: Any) -> subprocess.Popen[bytes]:
        path = (Path(sys.executable).parent, Path(postgres_program("postgres")).parent, os.defpath)
        variables = self.services[service].get("environment", {}) | {
            "PATH": os.pathsep.join([*map(str, path), os.environ["PATH"]]),
            "HOME": str(self.folder),
        }
        if service == "database":
            variables |= {"PGDATA": "/var/lib/postgresql/data", "PGPORT": "5432"}
            options["user"] = POSTGRES_USER
        return subprocess.Popen(
            [self.localised(service, word) for word in command],
            env={name: self.localised(service, value) for name, value in variables.items()},
            cwd=self.folder,
            **options,
        )

    def run(self, service: str, *command: str, given: bytes = b"") -> bytes:
        process = self.start(service, *command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        output, _ = process.communicate(given)
        expect(process.returncode == 0, f"{service}: {command[0]} {command[1]} succeeds")
        return output

    def is_healthy(self, service: str) -> bool:
        form, *test = self.services[service]["healthcheck"]["test"]
        command = ["sh", "-c", *test] if form == "CMD-SHELL" else test
        return self.start(service, *command, stderr=subprocess.DEVNULL).wait() == 0

    def create_database(self) -> None:
        """What the PostgreSQL image does before it runs its command."""
        given = self.services["database"]["environment"]
        user, password = given["POSTGRES_USER"], given["POSTGRES_PASSWORD_FILE"]
        if POSTGRES_USER:
            shutil.chown(self.folder / "database", POSTGRES_USER)
        options = ["--auth=scram-sha-256", "--locale=C.UTF-8", "--no-sync"]
        self.run("database", "initdb", f"--username={user}", f"--pwfile={password}", *options)
        with (self.folder / "database" / "postgresql.conf").open("a") as file:
            file.write("unix_socket_directories = ''\nlog_min_messages = fatal\n")
        self.run(
            "database", "postgres", "--single", "postgres", given=f"CREATE DATABASE {user}".encode()
        )

    @contextmanager
    def running(self, service: str) -> Iterator[None]:
        with (self.folder / f"{service}.log").open("ab") as log:
            process = self.start(service, *self.services[service]["command"], stdout=log)
        try:
            yield
        finally:
            process.terminate()
            # Docker waits for so long, and then kills.
            expect(process.wait(10) == 0, f"{service} stops when asked")


def expect(is_so: object, claim: str) -> None:
    if not is_so:
        sys.exit(f"FAILED: {claim}")
    print(f"ok: {claim}", flush=True)


def bring_up(stack: Stack, started: ExitStack) -> None:
    needs = {name: service.get("depends_on", {}) for name, service in stack.services.items()}
    for name in TopologicalSorter(needs).static_order():
        for needed, how in needs[name].items():
            if how["condition"] == "service_healthy":
                wait_until(lambda needed=needed: stack.is_healthy(needed), 120)  # type: ignore[misc]
        if name == "database":
            stack.create_database()
        if "healthcheck" not in stack.services[name]:
            stack.run(name, *stack.services[name]["command"])
            continue
        for _ in range(WORKERS if name == "worker" else 1):
            started.enter_context(stack.running(name))
    for name in ("web", "worker"):
        expect(wait_until(lambda name=name: stack.is_healthy(name), 120), f"{name} is healthy")  # type: ignore[misc]


class Proxied:
    """A browser's requests, as an HTTPS proxy passes them on."""

    def __init__(self, stack: Stack) -> None:
        self.public = stack.services["web"]["environment"]["KPSITE_PUBLIC_URL"]
        self.inner, self.cookies = f"http://127.0.0.1:{stack.ports['8000']}", dict[str, str]()

    def send(self, path: str, files: Any = None, **form: str) -> requests.Response:
        headers = {"Host": self.public.removeprefix("https://"), "Origin": self.public}
        headers |= {
            "X-Forwarded-Proto": "https",
            "X-CSRFToken": self.cookies.get("kpsite_csrf", ""),
        }
        with requests.Session() as http:
            http.trust_env = False
            response = http.request(
                "POST" if form or files else "GET",
                self.inner + path,
                data=form,
                files=files,
                headers=headers,
                cookies=self.cookies,
                allow_redirects=False,
            )
        self.cookies |= {cookie.name: cookie.value or "" for cookie in response.cookies}
        return response


def use(stack: Stack) -> None:
    browser = Proxied(stack)
    log = (stack.folder / "web.log").read_text()
    [link] = re.findall(rf"{browser.public}(/join/\S+)", log)
    browser.send(link)
    joined = browser.send(link, username="ada", password1=PASSWORD, password2=PASSWORD)
    expect(joined.status_code == 302, "the first account is made through the proxy")
    expect(all(cookie.secure for cookie in joined.cookies), "cookies are only for HTTPS")
    page = browser.send("/collections/new/", name="Papers").headers["Location"]
    upload = ("papers.csv", "title,abstract\nTidal turbines,Salt water wears the rotor bearings.\n")
    page = browser.send(page, files={"uploads": upload}).headers["Location"]
    expect(wait_until(lambda: "Tidal turbines" in browser.send(page).text, 120), "a worker works")
    expect(browser.send("/static/kpsite/base.css").ok, "static files are served")
    stack.run("web", "kpsite", "manage", "check", "--deploy", "--fail-level=WARNING")
    expect(stack.run("web", "kpsite", "backup", "-").startswith(b"PK"), "a backup is written")


def main() -> None:
    with TemporaryDirectory(prefix="kpsite-compose-") as folder, ExitStack() as started:
        stack = Stack(json.load(sys.stdin), Path(folder))
        bring_up(stack, started)
        use(stack)


if __name__ == "__main__":
    main()
