"""Every reader refuses what is past its limit, and takes little memory to do so."""

import json
import os
import resource
import tomllib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import obusim
from obusim.spec import read_spec

MEMORY_BYTES = 500 << 20


def within_memory(explore, *arguments):
    """The refusal's one line."""

    def limit():
        resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_BYTES, MEMORY_BYTES))

    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    (line,) = explore(*arguments, status=2, preexec_fn=limit, env=environment).stderr.splitlines()
    assert len(line) < 1000
    return line


SPECS = {
    "long_key": ("k." * 25_000 + "k = 0", "line 1: its keys, tables or lists are nested too deeply"),
    "long_quoted_key": ("# ok\n" + "'k' . " * 25_000 + "k = 0", "line 2: its keys"),
    "long_heading": ("[" + "k." * 25_000 + "k]", "the limit is 16 levels"),
    "deep_tables": ("set = " + "{k = " * 300 + "0" + "}" * 300, "the limit is 16 levels"),
    "long_list": ("seeds = [" + "1," * 400_000 + "]", "limit of 60,000 names and values"),
    "long_number": ("seeds = 0x" + "f" * 500_000, "limit of 256 characters"),
    "many_axes": ("[grid]\n" + "".join(f"k{i} = [1, 2, 3]\n" for i in range(10_000)), "limit of 1,000 keys"),
    "some_axes": ("[grid]\n" + "".join(f"k{i} = [1]\n" for i in range(33)), "limit of 32"),
    "many_figures": ("figures = [" + '"loss",' * 1000 + "]", "limit of 256 items"),
    "large_file": ("#" * (2 << 20), "limit of 1 MB"),
}


@pytest.mark.parametrize(("text", "cause"), SPECS.values(), ids=SPECS)
def test_a_spec_past_a_limit_is_refused(explore, tmp_path, text, cause):
    (tmp_path / "spec.toml").write_text(text)
    line = within_memory(explore, "sweep", tmp_path / "spec.toml", "--out", tmp_path / "out")
    assert line.startswith(str(tmp_path / "spec.toml")) and cause in line
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize("spec", [{"seeds": range(10**30)}, {"grid": {"cache.entries": range(10**18)}}])
def test_a_huge_range_is_refused_before_it_is_unrolled(spec):
    with pytest.raises(obusim.InputError, match="limit of 50,000"):
        read_spec(spec)


@settings(derandomize=True, database=None, deadline=None)
@given(st.text("\"'\\#.[{=,\n a", max_size=12), st.sampled_from(['"', "'", '"""', "'''"]))
def test_text_and_comments_neither_count_as_structure_nor_hide_it(tmp_path_factory, text, quote):
    path = tmp_path_factory.getbasetemp() / "quoted.toml"
    valid = f"title = {quote}{'[.' * 20}{text}{quote} # {'{.' * 20}{quote}\n"
    try:
        document = tomllib.loads(valid)
    except ValueError:
        return
    if list(document) == ["title"]:
        path.write_text(valid)
        assert read_spec(path).title == document["title"].strip()
        path.write_text(valid + "k." * 20 + "k = 0")
        with pytest.raises(obusim.InputError, match="nested too deeply"):
            read_spec(path)


@pytest.fixture(scope="module")
def run_files():
    run = obusim.run(settings={"run.duration_s": 0.3, "run.crypto": "none"})
    return {path.name: path.read_bytes() for path in run.folder.iterdir()}


RESULTS = {
    "deep_summary": ("summary.json", lambda: "[" * 100_000, "nested too deeply"),
    "large_summary": ("summary.json", lambda: " " * (5 << 20), "limit of 4 MB"),
    "long_names": (
        "summary.json",
        lambda: json.dumps({"schema": 1, "k" * 100_000: dict.fromkeys(range(100_000), 0)}),
        "limit of 256 characters",
    ),
    "odd_summary": ("summary.json", lambda: '{"schema": 1, "config": 3}', "did not write this file"),
    "wide_index": ("sweep.json", lambda: "[" + "[]," * 10_000_000 + "0]", "limit of 2,500,000 values"),
    "long_index": (
        "sweep.json",
        lambda: json.dumps({"format": 1, "points": [{"runs": [0] * 50_001}]}),
        "limit of 50,000 runs",
    ),
    "long_line": ("timeseries.csv", lambda: "time_s\n" + "1" * 200_000, "limit of 64 kB"),
    "large_histogram": ("latency.csv", lambda: "count\n" + "1\n" * 3_000_000, "limit of 1 MB"),
}


@pytest.mark.parametrize(("name", "text", "cause"), RESULTS.values(), ids=RESULTS)
def test_a_result_file_past_a_limit_is_refused(explore, run_files, tmp_path, name, text, cause):
    for other, content in ({} if name == "sweep.json" else run_files).items():
        (tmp_path / other).write_bytes(content)
    (tmp_path / name).write_text(text())
    line = within_memory(explore, "report", tmp_path)
    assert line.startswith(str(tmp_path / name)) and cause in line
