"""What all rows share: a folder, and a site that starts when it is first needed."""

import os
import shutil
from contextlib import ExitStack
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp
from typing import Self

from benchmarks.common import KPSITE, measure
from benchmarks.sites import Site
from benchmarks.speed.site import ServedSite, serving


class Bench(ExitStack):
    def __enter__(self) -> Self:
        self.folder = Path(self.enter_context(TemporaryDirectory(prefix="kpsite-bench-")))
        return self

    def new_folder(self) -> Path:
        return Path(mkdtemp(dir=self.folder))

    def new_site(self) -> Site:
        folder = self.new_folder()
        return Site(folder / "home", folder / "log", NUMBA_CACHE_DIR=os.fspath(folder / "kernels"))

    @cached_property
    def migrated_home(self) -> Path:
        home = self.new_folder()
        measure([*KPSITE, "manage", "migrate"], env=os.environ | {"KPSITE_HOME": str(home)})
        return home

    def new_home(self) -> str:
        """With an empty database, so that making one is not timed."""
        return str(shutil.copytree(self.migrated_home, self.new_folder() / "home"))

    @cached_property
    def site(self) -> ServedSite:
        site = self.enter_context(self.new_site())
        return ServedSite(site, self.enter_context(serving(site)))
