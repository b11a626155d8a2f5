"""A line between the browser and the app, on this machine, that can be slow or cut."""

import asyncio
from contextlib import contextmanager, suppress
from threading import Thread
from urllib.parse import urlsplit


class Line:
    def __init__(self, target, latency):
        #: The app's address. Setting another is a restart, as the browser sees it.
        self.target = target
        self.latency = latency
        #: "down" refuses connections. "deaf" keeps them, and loses what they carry.
        self.state = "up"
        self.loop, self.writers = asyncio.new_event_loop(), set()
        self.thread = Thread(target=self.loop.run_forever, daemon=True)
        self.thread.start()
        opening = asyncio.start_server(self._serve, "127.0.0.1", 0)
        self.server = asyncio.run_coroutine_threadsafe(opening, self.loop).result(10)
        self.address = f"http://127.0.0.1:{self.server.sockets[0].getsockname()[1]}"

    def cut(self):
        self.state = "down"
        for writer in list(self.writers):
            self.loop.call_soon_threadsafe(writer.transport.abort)

    def mend(self, target=None):
        self.target, self.state = target or self.target, "up"

    async def _serve(self, reader, writer):
        own = [writer]
        with suppress(OSError, asyncio.CancelledError):
            if self.state == "up":
                far = await asyncio.open_connection("127.0.0.1", urlsplit(self.target).port)
                own.append(far[1])
                self.writers.update(own)
                await asyncio.gather(self._carry(reader, far[1]), self._carry(far[0], writer))
        for each in own:
            self.writers.discard(each)
            each.close()

    async def _carry(self, reader, writer):
        on_the_way = asyncio.Queue()

        async def deliver():
            while True:
                due, data = await on_the_way.get()
                await asyncio.sleep(due - self.loop.time())
                if not data or writer.is_closing():
                    return writer.close()
                writer.write(data)

        delivery, data = asyncio.create_task(deliver()), True
        while data:
            data = b""
            with suppress(OSError):
                data = await reader.read(1 << 18)
            if self.state == "up" or not data:
                on_the_way.put_nowait((self.loop.time() + self.latency / 2, data))
        await delivery

    async def _close(self):
        self.server.close()
        tasks = asyncio.all_tasks() - {asyncio.current_task()}
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)


@contextmanager
def line_to(target, latency=0.0):
    """`latency` is the round trip, in seconds."""
    line = Line(target, latency)
    try:
        yield line
    finally:
        line.cut()
        asyncio.run_coroutine_threadsafe(line._close(), line.loop).result(10)
        line.loop.call_soon_threadsafe(line.loop.stop)
        line.thread.join()
        line.loop.close()
