"""Visitors who speak Streamlit's protocol as a browser does, without drawing anything."""

import asyncio
import json
import random
import time
from collections import deque
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any
from uuid import uuid4

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import ClientConnection, connect

from costlib.text import ENGLISH

# Named here, so that the workload stays the same as the menus grow.
_SAMPLES = ["line", "outliers", "curve", "overlapping", "separable", "rings", "blobs", "iris"]
_SAMPLES += ["penguins", *(f"anscombe_{number}" for number in (1, 2, 3, 4))]
_COSTS = ("mse", "half_mse", "mae", "huber", "binary_cross_entropy", "cross_entropy", "sigmoid_mse")
SAMPLE_TITLES = [ENGLISH(f"sample.{name}.title") for name in _SAMPLES]
_OPTIONS = {"Data": SAMPLE_TITLES, "Cost function": [ENGLISH(f"cost.{c}.name") for c in _COSTS]}
_POST = {"stored": 0, "has": [], "others": [], "erasures": [], "origin": "this tab"}
_POST |= {"navigated": False, "refused": False}
_STAGE = "stage-explorer"


class Visitor:
    """Its edits go through the journal, as those of the app's own script do."""

    def __init__(self, socket: ClientConnection, seed: int, query: str) -> None:
        self.socket, self.random, self.query = socket, random.Random(seed), query
        #: Fields and menus by their labels, and the ids of components by their keys.
        self.controls: dict[str, Any] = {}
        self.components: dict[str, str] = {}
        self.tab, self.serial, self.errors, self.received = uuid4().hex, 0, 0, 0
        #: As a browser does, it keeps the large messages of its latest runs.
        self._cached: deque[str] = deque(maxlen=12)

    async def rerun(self, *edits: tuple[str, object]) -> float:
        """Each edit is a key and a value. Returns the seconds until the page has been run."""
        request, start = BackMsg(), time.perf_counter()
        request.rerun_script.query_string = self.query
        request.rerun_script.cached_message_hashes.extend(self._cached)
        if journal := self.components.get("tab-post"):
            entries = [{"key": key, "value": value, "serial": self._next()} for key, value in edits]
            post = {"post": _POST | {"tab": self.tab, "edits": entries}}
            request.rerun_script.widget_states.widgets.add(id=journal, json_value=json.dumps(post))
        await self.socket.send(request.SerializeToString())
        while not self._take(await self.socket.recv(decode=False)):
            pass
        self.errors += _STAGE not in self.components
        return time.perf_counter() - start

    async def set(self, label: str, value: str) -> float:
        if label == "Learning rate α":
            edit = {"lineage": "", "client": "", "serial": self._next(), "values": {"rate": value}}
            return await self.rerun((_STAGE, {"edit": edit}))
        control = next(each for name, each in self.controls.items() if name.startswith(label))
        return await self.rerun((_key_of(control.id), value))

    async def change_something(self) -> float:
        """Typed values are all different, so that visitors seldom share a cached result."""
        label = self.random.choice(
            ["Data", "Cost function", "Optimiser", "Learning rate α", "Steps"]
        )
        if label == "Learning rate α":
            return await self.set(label, f"{10 ** self.random.uniform(-2.5, 0):.4f}")
        if label == "Steps":
            return await self.set(label, str(self.random.randint(100, 400)))
        options = _OPTIONS.get(label, self.controls[label].options)
        return await self.set(label, self.random.choice(options))

    def _next(self) -> int:
        self.serial += 2_000
        return self.serial

    def _take(self, message: bytes) -> bool:
        """Returns whether the page has ended."""
        reply = ForwardMsg.FromString(message)
        self.received += len(message)
        if reply.metadata.cacheable or reply.ref_hash:
            self._cached.append(reply.ref_hash or reply.hash)
        element = reply.delta.new_element
        if (kind := element.WhichOneof("type")) in ("selectbox", "text_input"):
            self.controls[getattr(element, kind).label] = getattr(element, kind)
        if kind == "bidi_component":
            self.components[_key_of(element.bidi_component.id)] = element.bidi_component.id
        self.errors += kind == "exception"
        is_early = reply.script_finished == ForwardMsg.FINISHED_EARLY_FOR_RERUN
        return reply.WhichOneof("type") == "script_finished" and not is_early


def _key_of(widget_id: str) -> str:
    return widget_id.split("-", 2)[2]


@asynccontextmanager
async def visiting(address: str, seed: int = 0, query: str = "") -> AsyncIterator[Visitor]:
    """A visitor who has loaded the page and unfolded its Training group."""
    stream = f"{address.replace('http', 'ws')}/_stcore/stream"
    options = {"max_size": None, "proxy": None, "open_timeout": 120, "ping_timeout": None}
    async with connect(stream, **options) as socket:
        visitor = Visitor(socket, seed, query)
        await visitor.rerun()
        await visitor.rerun(("group-training", True))
        yield visitor


async def lesson(address: str, count: int, period: float, changes: int) -> tuple[list[float], int]:
    """Once all have come, each changes something every `period`. Returns the waits and errors."""
    seated = asyncio.Barrier(count)

    async def attend(seed: int) -> tuple[list[float], int]:
        async with visiting(address, seed) as visitor:
            await seated.wait()
            await asyncio.sleep(visitor.random.uniform(0, period))
            waits = []
            for _ in range(changes):
                waits.append(await visitor.change_something())
                await asyncio.sleep(max(period - waits[-1], 0))
            return waits, visitor.errors

    waits, errors = zip(*await asyncio.gather(*map(attend, range(count))), strict=True)
    return [wait for own in waits for wait in own], sum(errors)
