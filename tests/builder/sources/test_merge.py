import csv
import io
import random

import pytest

from slimrt_builder.catalogue.ids import RETIRED
from slimrt_builder.errors import BuildError
from slimrt_builder.sources.merge import merge_traces
from slimrt_tracer.trace_file import Trace, Usage
from tests.support.wheels import slimrt

RELU, ERF = "kernel/ai.onnx/Relu/6", "kernel/ai.onnx/Erf/9"


def trace_text(components, model=("m1", "a/model.onnx")):
    trace = Trace()
    trace.models.add(model)
    for component, times in components.items():
        usage = trace.components[component] = Usage()
        usage.models.add(model[0])
        usage.add(times)
    return trace.to_csv()


SAMPLE = trace_text({RELU: [1500, 2_000_000], ERF: []}, ("m1", '=odd, "name"\n;é.onnx'))


@pytest.fixture
def merge(tmp_path):
    def merge(*contents):
        paths = [tmp_path / f"{index}.csv" for index in range(len(contents))]
        for path, content in zip(paths, contents):
            path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return merge_traces(paths).to_csv()

    return merge


def resaved(edit=lambda rows: rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(edit(list(csv.reader(io.StringIO(SAMPLE)))))
    return text.getvalue()


def with_numbers(spell):
    return lambda rows: [[spell(int(cell)) if cell.isdecimal() else cell for cell in row] for row in rows]


def test_merge_is_a_union_that_adds_counts(merge):
    first, second = trace_text({RELU: [5, 9]}), trace_text({RELU: [], ERF: [2]}, ("m2", "b.onnx"))
    merged = merge(first, second, first)
    assert "kernel,ai.onnx/Relu/6,5,9,7,28,4,,m1 m2\n" in merged
    assert "kernel,ai.onnx/Erf/9,2,2,2,2,1,,m2\n" in merged
    assert merged == merge(second, first, first) == merge(merge(first, second), first)


def test_batches_do_not_change_the_result(merge, monkeypatch):
    traces = [trace_text({RELU: [time], ERF: []}) for time in (7, 3, 5)]
    whole = merge(*traces)
    monkeypatch.setattr("slimrt_builder.sources.merge._BATCH_ROWS", 1)
    assert merge(*traces) == whole


@pytest.mark.parametrize(
    "content",
    [
        pytest.param(SAMPLE.encode("utf-8-sig"), id="BOM"),
        pytest.param(SAMPLE.encode("cp1252"), id="Windows code page"),
        pytest.param(resaved(delimiter="\t").encode("utf-16"), id="Unicode text"),
        pytest.param(("\ufeff" + SAMPLE).encode("utf-16-be"), id="big-endian"),
        pytest.param(SAMPLE.encode("utf-32"), id="UTF-32"),
        pytest.param(resaved(quoting=csv.QUOTE_ALL), id="CRLF and quotes"),
        pytest.param("sep=;\n" + resaved(delimiter=";"), id="semicolons"),
        pytest.param(resaved(with_numbers(lambda cell: f"{cell},00"), delimiter=";"), id="decimal commas"),
        pytest.param(resaved(with_numbers(lambda cell: f"{cell:,}")), id="thousands"),
        pytest.param(resaved(with_numbers(lambda cell: f"{cell:.7E}")), id="exponents"),
        pytest.param(resaved(lambda rows: [row[::-1] for row in rows]), id="columns reordered"),
        pytest.param(
            resaved(lambda rows: [rows[0], *random.Random(0).sample(rows[1:], 6)]), id="rows shuffled"
        ),
        pytest.param(
            resaved(lambda rows: [["My trace"], [], rows[0], [""] * 9, *rows[1:], []]), id="title, blanks"
        ),
        pytest.param(
            resaved(lambda rows: [[f" {cell.title()}" for cell in rows[0]], *rows[1:]]), id="header case"
        ),
    ],
)
def test_trace_that_went_through_a_spreadsheet_reads_the_same(merge, content):
    assert merge(content) == SAMPLE


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "is empty"),
        ("".encode("utf-16"), "is empty"),
        ("a,b\n1,2\n", "not a slimrt trace"),
        (bytes(range(256)), "not a slimrt trace"),
        (
            "domain,name,min,max,avg,total,count\nSIMPLE_ov_pass,ConvertPrecision,1,2,1,3,2\n",
            "not a slimrt trace",
        ),
        (SAMPLE.replace("format/1", "format/2"), "format/2.*upgrade slimrt"),
        (SAMPLE.replace("Erf/9", "Erg/9"), "'kernel/ai.onnx/Erg/9'.*no component"),
        (SAMPLE.replace("1500", "soon"), "line 7.*'soon'"),
        (SAMPLE.replace("ai.onnx/Erf/9", ""), "'kernel/', which is no component"),
        (SAMPLE.replace("trace,end", "trace,fin"), 'was edited: it lacks its "trace,end" row'),
        (SAMPLE.replace("total", "sum"), "lacks the column 'total'"),
        (
            SAMPLE.replace("trace,end", f"trace,lines/a/h1/{'1-99999 ' * 9}1\ntrace,end"),
            "damaged list of lines",
        ),
        (trace_text({}), "names no component"),
    ],
)
def test_bad_trace_is_refused_by_name_and_cause(merge, content, cause):
    with pytest.raises(BuildError, match=rf"0\.csv.*{cause}"):
        merge(content)


def test_trace_cut_anywhere_is_refused(merge):
    for length in range(1, SAMPLE.index("trace,end") + len("trace,end")):
        with pytest.raises(BuildError, match=r"0\.csv is cut off"):
            merge(SAMPLE[:length])


def test_renamed_id_is_resolved(merge, monkeypatch):
    monkeypatch.setitem(RETIRED, "kernel/ai.onnx/ErrorFunction/9", ERF)
    assert merge(SAMPLE.replace("Erf/9", "ErrorFunction/9")) == SAMPLE


def test_lines_are_united_but_only_where_every_trace_has_them(merge):
    first, second = (
        SAMPLE.replace("trace,end", f"trace,lines/a/h1/{ranges},,,,,,,\ntrace,end")
        for ranges in ("1-2", "3 9")
    )
    assert "trace,lines/a/h1/1-3 9," in merge(first, second)
    assert "lines/" not in merge(first, SAMPLE, second)


def test_machines_merge_their_own_traces_and_then_each_others(merge, tmp_path):
    traces = {"a/1": trace_text({RELU: [5]}), "a/2": trace_text({RELU: [7]}), "b/1": trace_text({ERF: []})}
    for name, text in traces.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / f"{name}.csv").write_text(text)
    for source, target in ("a", "fleet/a.csv"), ("b", "fleet/b.csv"), ("fleet", "all.csv"):
        assert slimrt("merge", tmp_path / source, "-o", tmp_path / target).status == 0
    assert (tmp_path / "all.csv").read_text() == merge(*traces.values())


def test_a_trace_from_before_parts_stands_for_whole_kernels(merge):
    trace = trace_text({"native/lowers/Convolution": [], "c/formula": []})
    older = merge("".join(line for line in trace.splitlines(True) if not line.startswith("trace,parts")))
    for part in "c,formula/erf", "native,conv/winograd", "c,depthwise/taps_5_stride_2":
        assert part in older and part not in merge(trace)
