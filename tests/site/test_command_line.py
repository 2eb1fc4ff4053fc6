import tomllib

import pytest
from django.conf import settings

from kpsite.cli import main


def test_the_version_is_the_project_s(capsys):
    project = tomllib.loads((settings.ROOT / "pyproject.toml").read_text())["project"]
    with pytest.raises(SystemExit, match="0"):
        main(["--version"])
    assert capsys.readouterr().out == f"kpsite {project['version']}\n"
