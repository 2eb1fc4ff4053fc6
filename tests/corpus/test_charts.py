from xml.etree import ElementTree

from django.template import Context, Template
from hypothesis import given
from hypothesis import strategies as st

from common.charts import Axis, Bar, Series, Slope, bar_chart, box_chart, line_chart, slope_chart

MARKUP = '<b a="1">&\x01'


def test_labels_stay_text_in_every_chart():
    charts = [
        line_chart(MARKUP, [Series(MARKUP, [(2019, 1), (2020, 3)])], MARKUP, MARKUP),
        bar_chart(MARKUP, [Bar(MARKUP, 2.0, (1, 3))], MARKUP),
        box_chart(MARKUP, [(MARKUP, [0, 1, 2, 3, 4, 2])], MARKUP),
        slope_chart(MARKUP, [MARKUP, "b", "c"], [Slope(MARKUP, [1, 2, None])]),
    ]
    for chart in charts:
        root = ElementTree.fromstring(Template("{{ chart }}").render(Context({"chart": chart})))
        assert not any(node.tag.endswith("}b") for node in root.iter())
        assert '<b a="1">&' in "".join(root.itertext())


@given(st.lists(st.integers(-(10**6), 10**6).map(lambda n: n / 1000), min_size=1))
def test_an_axis_encloses_its_values(values):
    axis = Axis.over(values, 0, 100)
    assert all(-0.01 <= axis(value) <= 100.01 for value in values)
    assert 2 <= len(axis.ticks) <= 9
