import psutil
import pytest

from groups.knowledge import LARGEST_HELD, mapped


@pytest.mark.skipif(not psutil.LINUX, reason="needs the resident size of one mapping")
def test_a_process_lets_go_of_a_large_file_after_each_request(db, client, tmp_path):
    path = tmp_path / "index"
    path.write_bytes(b"x" * (LARGEST_HELD + 1))
    with path.open("rb") as file:
        content = mapped(file)

    def resident():
        return sum(each.rss for each in psutil.Process().memory_maps() if each.path == str(path))

    assert bytes(content).count(b"x") == len(content) <= resident()
    client.get("/login/")
    assert resident() == 0
    assert content[-1:] == b"x"
