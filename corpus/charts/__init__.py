"""Charts as SVG text, the same in a page and as a file.

They take the page's text colour, need no style sheet, and escape every label.
"""

from corpus.charts.bars import Bar, bar_chart
from corpus.charts.boxes import box_chart
from corpus.charts.lines import Series, line_chart
from corpus.charts.slopes import Slope, slope_chart

__all__ = ["Bar", "Series", "Slope", "bar_chart", "box_chart", "line_chart", "slope_chart"]
