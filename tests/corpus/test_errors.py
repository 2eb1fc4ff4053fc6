import pytest

import corpus.errors
from common.json_text import read_json


def test_the_manual_s_name_for_the_error_catches_bad_input():
    with pytest.raises(corpus.errors.InputError):
        read_json(b"{")
