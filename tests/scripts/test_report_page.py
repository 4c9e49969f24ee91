import pytest

from g1lab.errors import BadInput
from g1lab.report.figures import new_axes, plain_log_ticks
from g1lab.report.page import Page, format_value
from report_reader import HOSTILE, Report


def page_with(*names, label="Time (s)"):
    page = Page("A title")
    for name in names:
        figure, axes = new_axes(label, "Pause (ms)")
        axes.semilogy([1, 2], [0.1, 1000])
        plain_log_ticks(axes.yaxis)
        page.figure(name, figure, "A caption.")
    return page


def files_in(folder):
    return sorted(str(path.relative_to(folder)) for path in folder.rglob("*") if path.is_file())


def test_text_stays_text_everywhere(tmp_path):
    page = page_with("a", label=HOSTILE + "\x01")
    page.title = HOSTILE
    for add in (page.heading, page.text, page.note, page.warning):
        add(HOSTILE)
    page.headline([(HOSTILE, HOSTILE)])
    page.facts([(HOSTILE, HOSTILE)])
    page.folded(HOSTILE, [])
    page.table([HOSTILE], [[HOSTILE]])
    page.widget("region_map", [HOSTILE])
    page.text("a file name that is not UTF-8: \udcff")
    report = Report(page.write(tmp_path))
    assert report.text.count(HOSTILE) == 14
    assert report.data == [HOSTILE]
    assert HOSTILE + "\ufffd" in report.figures["a"]
    assert [tag for tag, _ in report.tags if tag in ("img", "script")] == ["img", "script", "script"]


def test_logarithmic_ticks_are_plain_numbers(tmp_path):
    assert {"0.1", "1", "1,000"} <= set(Report(page_with("a").write(tmp_path)).figures["a"])


def test_figures_get_safe_and_distinct_files(tmp_path):
    page_with("../a b", "a/b").write(tmp_path)
    names = ["a-b-1.pdf", "a-b-1.svg", "a-b.pdf", "a-b.svg"]
    assert files_in(tmp_path) == [*(f"figures/{name}" for name in names), "report.html"]
    assert (tmp_path / "figures/a-b.pdf").read_bytes().startswith(b"%PDF")


def test_a_report_replaces_an_earlier_one_and_nothing_else(tmp_path):
    page_with("kept", "outdated").write(tmp_path)
    (tmp_path / "figures/mine.svg").write_text("<svg/>")
    (tmp_path / "figures/copy.svg").write_bytes((tmp_path / "figures/kept.svg").read_bytes())
    page_with("kept").write(tmp_path)
    names = ["copy.svg", "kept.pdf", "kept.svg", "mine.svg"]
    assert files_in(tmp_path) == [*(f"figures/{name}" for name in names), "report.html"]


@pytest.mark.parametrize("name", ["report.html", "figures/a.svg", "figures/a.pdf", "figures"])
def test_another_file_is_never_overwritten(tmp_path, name):
    (tmp_path / name).parent.mkdir(exist_ok=True)
    (tmp_path / name).write_text("mine")
    with pytest.raises(BadInput, match=name):
        page_with("a").write(tmp_path)
    assert files_in(tmp_path) == [name]
    assert (tmp_path / name).read_text() == "mine"


def test_numbers_keep_three_digits():
    values = [0.0, 0.00001234, 0.01234, 1.0, 99.96, 12345.6, 12345, float("nan"), None, True]
    texts = ["0", "0.0000123", "0.0123", "1.00", "100", "12,346", "12,345", "\u2013", "\u2013", "True"]
    assert [format_value(value) for value in values] == texts
