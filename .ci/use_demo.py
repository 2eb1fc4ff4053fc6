"""Serves the demo from the environment that runs this, and reads it as a newcomer would."""

import os
import re
import socket
import subprocess
import sys
import time
from pathlib import Path

import requests

import kpsite

PASSWORD = "only for this check"
assert Path(kpsite.__file__).is_relative_to(sys.prefix), kpsite.__file__
with socket.create_server(("127.0.0.1", 0)) as probe:
    os.environ["KPSITE_PORT"] = str(probe.getsockname()[1])

command = [Path(sys.prefix, "bin", "kpsite"), "serve", "--demo"]
with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
    try:
        printed = "".join(server.stdout.readline() for _ in range(3))
        address, link = re.findall(r"http://\S+", printed)
        browser = requests.Session()
        browser.trust_env = False
        browser.get(link)
        form = {"username": "ada", "password1": PASSWORD, "password2": PASSWORD}
        home = browser.post(link, form, headers={"X-CSRFToken": browser.cookies["kpsite_csrf"]})

        def read(path):
            response = browser.get(address + path.lstrip("/"))
            response.raise_for_status()
            return response.text

        for asset in re.findall(r'"(/static/[^"]+)"', home.text):
            read(asset)
        # A profile needs the shipped ranker and the shipped contrast model.
        profile = re.search(r'"(/people/\d+/)"', home.text)[1]
        deadline = time.monotonic() + 300
        while "peers use" not in read(profile):
            assert time.monotonic() < deadline, "the profile shows no phrases"
            time.sleep(0.5)
    finally:
        server.terminate()
