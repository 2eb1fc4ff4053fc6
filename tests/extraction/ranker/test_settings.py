import json

import pytest

from common.errors import InputError
from extraction import extract
from extraction.methods import Settings


def test_text_from_a_form_is_understood():
    typed = {"top": " Auto", "seed": "7", "variant": "a-f", "stop_phrases": "b\r\n\r\n a \n"}
    assert Settings.from_dict(typed) == Settings("auto", ("a", "b"), seed=7, variant="A-F")


def test_settings_survive_json():
    settings = Settings(top=0, stop_phrases=("a b",), language="nl")
    assert Settings.from_dict(json.loads(json.dumps(settings.to_dict()))) == settings


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"top": "-1"}, "Number of phrases must be a whole number from 0"),
        ({"top": 2.5}, "or auto, not 2.5"),
        ({"seed": True}, "Seed must be"),
        ({"dimensions": 0}, "from 1 to 1,000"),
        ({"language": "xx"}, "one of en, fr, de"),
        ({"colour": "red"}, "no setting 'colour'"),
        ({"method": "magic"}, "no method 'magic'"),
    ],
)
def test_a_bad_setting_is_named(values, message):
    with pytest.raises(InputError, match=message):
        extract("Kelp forests", **values)


def test_a_result_says_where_it_came_from():
    provenance = extract("Kelp forests", top=3, seed=5).provenance
    assert (provenance.method, provenance.seed) == ("ranker", 5)
    assert provenance.settings == {"top": 3, "stop_phrases": [], "language": ""}
    assert provenance.model_version
