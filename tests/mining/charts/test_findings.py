import re

from mining import Baskets
from mining.analysis.findings.charts import companions_chart
from mining.analysis.findings.companions import companions
from mining.charts.findings import picture


def test_the_pictures_bars_are_to_scale():
    assert re.findall(r";width:([\d.]+)%", picture(50, 20)) == ["100.0", "40.0"]
    assert re.findall(r";width:([\d.]+)%", picture(0, 33.3)) == ["0.0", "100.0"]
    assert re.findall(r">(\d+ baskets?)<", picture(1200, 1).replace(",", "")) == ["1200 baskets", "1 basket"]


def test_the_chart_of_companions_sets_apart_what_holds_up_and_keeps_names_as_text():
    lists = [["tea", "<b>x</b>"]] * 40 + [["tea", "bun"]] * 10 + [["bun", "jam"]] * 200
    chart = companions_chart(companions(Baskets.from_lists(lists), "tea"))
    assert [(bars.name, bars.x) for bars in chart.data[:2]] == [
        ("Holds up", (0.8,)),
        ("Not clearly above chance", (0.2,)),
    ]
    assert chart.layout.yaxis.ticktext == ("&lt;b&gt;x&lt;/b&gt;", "bun")
