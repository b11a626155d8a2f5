"""Forty visitors on one process, each changing a control every 5 s for a minute. Linux only."""

import asyncio
import json
import random
import time
from collections.abc import Iterator
from typing import Any

import numpy as np
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import ClientConnection, connect

from benchmarks.common import Row, peak_megabytes
from costlib.text import ENGLISH
from tests.browser.harness import running_app

VISITORS, CHANGES, PERIOD = 40, 12, 5.0
# Named here, so that the workload stays the same as the menus grow.
_SAMPLES = ["line", "outliers", "curve", "overlapping", "separable", "rings", "blobs", "iris"]
_SAMPLES += ["penguins", *(f"anscombe_{number}" for number in (1, 2, 3, 4))]
_COSTS = ("mse", "half_mse", "mae", "huber", "binary_cross_entropy", "cross_entropy", "sigmoid_mse")
SAMPLE_TITLES = [ENGLISH(f"sample.{name}.title") for name in _SAMPLES]
_OPTIONS = {"Data": SAMPLE_TITLES, "Cost function": [ENGLISH(f"cost.{c}.name") for c in _COSTS]}


class Visitor:
    """Speaks Streamlit's protocol as a browser does, without drawing anything."""

    def __init__(self, socket: ClientConnection, seed: int) -> None:
        self.socket, self.random = socket, random.Random(seed)
        self.widgets: dict[str, Any] = {}
        self.errors = 0

    async def rerun(self, widget: str = "", value: str = "", field: str = "string_value") -> float:
        request, start = BackMsg(), time.perf_counter()
        request.rerun_script.SetInParent()
        if widget:
            request.rerun_script.widget_states.widgets.add(id=widget, **{field: value})
        await self.socket.send(request.SerializeToString())
        has_stage = False
        while True:
            reply = ForwardMsg.FromString(await self.socket.recv(decode=False))
            kind = reply.delta.new_element.WhichOneof("type")
            if kind in ("selectbox", "text_input"):
                control = getattr(reply.delta.new_element, kind)
                self.widgets[control.label] = control
            if (
                kind == "bidi_component"
                and "rate-paths" not in reply.delta.new_element.bidi_component.id
            ):
                component = reply.delta.new_element.bidi_component
                self.widgets[component.component_name] = component
                has_stage = True
            self.errors += kind == "exception"
            if reply.WhichOneof("type") == "script_finished":
                self.errors += not has_stage
                return time.perf_counter() - start

    async def change_something(self) -> float:
        """Typed values are all different, so that visitors seldom share a cached result."""
        label = self.random.choice(
            ["Data", "Cost function", "Optimiser", "Learning rate α", "Steps"]
        )
        if label == "Learning rate α":
            values = {"rate": f"{10 ** self.random.uniform(-2.5, 0):.4f}"}
            edit = {"lineage": "", "client": "", "serial": time.time(), "values": values}
            stage = self.widgets["costscape_stage"]
            return await self.rerun(stage.id, json.dumps({"edit": edit}), "json_value")
        control = self.widgets[label]
        if label == "Steps":
            return await self.rerun(control.id, str(self.random.randint(100, 400)))
        options = _OPTIONS.get(label, control.options)
        return await self.rerun(control.id, self.random.choice(options))


async def _attend(address: str, seed: int, changes: int) -> tuple[float, list[float], int]:
    stream = f"{address.replace('http', 'ws')}/_stcore/stream"
    async with connect(stream, max_size=None, proxy=None, open_timeout=60) as socket:
        visitor = Visitor(socket, seed)
        arrival, waits = await visitor.rerun(), []
        await asyncio.sleep(visitor.random.uniform(0, PERIOD))
        for _ in range(changes):
            waits.append(await visitor.change_something())
            await asyncio.sleep(max(PERIOD - waits[-1], 0))
        return arrival, waits, visitor.errors


async def _lesson(address: str, visitors: int) -> tuple[float, float, int]:
    await _attend(address, 0, 0)
    attended = await asyncio.gather(*(_attend(address, seed, CHANGES) for seed in range(visitors)))
    arrivals, waits, errors = zip(*attended, strict=True)
    return max(arrivals), float(np.percentile(waits, 95)), sum(errors)


def _class_of(visitors: int) -> tuple[float, float, int, float]:
    with running_app() as (address, server):
        arrival, p95, errors = asyncio.run(_lesson(address, visitors))
        return arrival, p95, errors, peak_megabytes(server.pid)


def measure() -> Iterator[Row]:
    _, alone, _, lean = _class_of(1)
    arrival, p95, errors, peak = _class_of(VISITORS)
    result = (
        f"{errors} errors; p95 {p95:.2f} s, {p95 / alone:.1f}× one visitor's; "
        f"{peak:.0f} MB, {peak / lean:.1f}×; all arrived at once, served in {arrival:.1f} s"
    )
    yield (
        f"{VISITORS} visitors",
        result,
        "no error; 1 s; 600 MB",
        not errors and p95 < 1 and peak < 600,
    )
