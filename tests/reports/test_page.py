import csv
import io
from xml.etree import ElementTree

from tagchain.evaluation.number_formats import count, percent
from tagchain.evaluation.reports.charts import Chart
from tagchain.evaluation.reports.page import Finding, Heading, Report
from tagchain.evaluation.reports.tables import Column, Table

MARKUP = '<script>"&'
TABLE = Table(
    "words",
    MARKUP,
    [Column(MARKUP), Column("share", percent), Column("paths", count)],
    [("=1+1", -0.5, 10**400), (" @a", None, 1234), (MARKUP, 1e-9, 0)],
)


def draw(figure):
    figure.subplots().bar(["PP$ <b> WP$", "$\\frac$"], [1, 2])


REPORT = Report(
    MARKUP, [Heading(MARKUP), Finding(MARKUP), MARKUP, TABLE, Chart("bars", MARKUP, draw)]
)


def test_all_text_on_the_page_is_escaped():
    page = REPORT.html()
    assert "<script" not in page
    assert page.count("&lt;script&gt;&quot;&amp;") == 10


def test_chart_labels_stay_text():
    texts = set(ElementTree.fromstring(REPORT.charts[0].image()).itertext())
    assert {"PP$ <b> WP$", "$\\frac$"} <= texts


def test_csv_keeps_numbers_exact_and_disarms_formulas():
    rows = list(csv.reader(io.StringIO(TABLE.csv().decode("utf-8-sig"))))
    assert rows[1:3] == [["'=1+1", "-0.5", str(10**400)], ["' @a", "", "1234"]]


def test_values_are_shown_in_a_readable_size():
    assert TABLE.shown_rows() == [
        ["=1+1", "-50.00%", "1.00e+400"],
        [" @a", "–", "1,234"],
        [MARKUP, "1.0e-07%", "0"],
    ]
