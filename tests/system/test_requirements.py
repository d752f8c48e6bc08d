"""`run --require` lets no loss hide behind a good latency, and `ask` gives others the same answers."""

import json

import pytest

OVERLOADED = {"run.crypto": "none", "run.duration_s": 2, "traffic.neighbours": 40, "queue.policy": "newest"}


def require(*conditions):
    return [f"--require={condition}" for condition in conditions]


@pytest.mark.parametrize(
    "condition",
    ["latency<1000", "latency_ms.rx.mean<=1000", "latency_ms.tx.max<1000", "engine.rx.mean_wait_ms<1000"],
)
def test_a_limit_on_latency_brings_a_limit_on_loss(obusim, condition):
    run = obusim.run(*require(condition), settings=OVERLOADED, status=1)
    assert run.summary["rx"]["loss"] > 0.5
    assert run.stderr.startswith('requirement "rx.design_loss<0.01" does not hold: rx.design_loss is 0.')


@pytest.mark.parametrize(
    "conditions",
    [
        ("latency<1000", "loss<0.95"),
        ("latency<1000", "design_loss<0.95"),
        ("rx.offered>0",),
        ("latency>1", "rx.loss>0.5"),
    ],
)
def test_the_users_own_limit_on_loss_stands_and_other_conditions_bring_none(obusim, conditions):
    assert obusim.run(*require(*conditions), settings=OVERLOADED).stderr == ""


def test_lost_own_messages_count_too(obusim):
    settings = {"run.crypto": "none", "run.duration_s": 3, "traffic.neighbours": 0, "engine.clock_mhz": 2}
    run = obusim.run(*require("latency_ms.tx.p99<1e6"), settings=settings, status=1)
    assert run.stderr.startswith('requirement "tx.loss<0.01" does not hold') and "rx." not in run.stderr


def test_a_backlog_counts_as_the_loss_that_it_will_become(obusim):
    settings = OVERLOADED | {"run.duration_s": 0.5, "queue.depth": 240}
    run = obusim.run(*require("loss<0.01"), settings=settings, status=1)
    assert run.summary["rx"]["loss"] == 0
    assert "still wait at the end" in run.stderr


def test_an_added_limit_holds_without_messages_and_the_users_own_does_not(obusim):
    settings = {"run.crypto": "none", "run.duration_s": 1, "traffic.own_beacon_hz": 0}
    obusim.run("huang", *require("latency<1000"), settings=settings)
    assert "is null" in obusim.run("huang", *require("tx.loss<0.01"), settings=settings, status=1).stderr


def test_the_simulator_states_the_unit_of_every_figure(obusim):
    expected = {
        "rx.loss": ["%", 100, 1],
        "channel.busy_ratio": ["%", 100, None],
        "latency_ms.rx.p99": ["ms", 1, None],
        "engine.rx.mean_square_held_ms2": ["ms²", 1, None],
        "throughput_per_s.verified": ["1/s", 1, None],
        "awareness.by_distance.3.age_ms.max": ["ms", 1, None],
        "energy.blocks_mj.engine": ["mJ", 1, None],
        "area.memories.cache": ["bits", 1, None],
        "rx.offered": ["messages", 1, None],
    }
    units = json.loads(obusim("ask", "units", stdin=json.dumps({"names": list(expected)})).stdout)
    assert [[unit["symbol"], unit["scale"], unit["most"]] for unit in units] == list(expected.values())


@pytest.mark.parametrize(
    ("arguments", "request_text", "cause"),
    [
        (["ask", "unit"], "{}", "unknown topic"),
        (["ask", "units"], "", "no question about units"),
        (["ask", "units"], '{"names": [3]}', "no question about units"),
        (["ask", "units"], '{"names": ' + "[" * 150_000 + "]" * 150_000 + "}", "no question about units"),
        (["ask", "units"], "[" * 300_000, "past the limit"),
        (["ask", "figures"], '{"names": ["awareness.by_distance.9.heard"]}', "has no figure"),
        (["folder", "publish", "out"], "", "publish with --from"),
        (["folder", "check", "out"], "../escape\0", "not replaced"),
    ],
    ids=range(8),
)
def test_a_bad_request_gets_one_line(obusim, arguments, request_text, cause):
    (line,) = obusim(*arguments, stdin=request_text, status=2).stderr.splitlines()
    assert cause in line
    assert not list(obusim.folder.iterdir())
