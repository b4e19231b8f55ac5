"""A proxy that gives all its connections one slow line, which slows a worker's requests too."""

import asyncio
import threading
import time
from contextlib import contextmanager, suppress
from urllib.parse import urlsplit

PACKET_BYTES = 8192


class SlowLine:
    def __init__(self, url, bits_per_second, round_trip):
        self.upstream, self.rate, self.delay = urlsplit(url), bits_per_second / 8, round_trip / 2
        # When each packet reached the browser, by the wall clock, and its size.
        self.received = []
        self._free_at = 0

    async def _carry(self, reader, writer, downstream):
        packets = asyncio.Queue()

        async def deliver():
            while (packet := await packets.get())[1]:
                await asyncio.sleep(packet[0] - time.time())
                writer.write(packet[1])
                self.received += [(time.time(), len(packet[1]))] * downstream
            writer.close()

        delivering = asyncio.create_task(deliver())
        with suppress(ConnectionError):
            while data := await reader.read(PACKET_BYTES):
                sent = time.time()
                if downstream:
                    sent = self._free_at = max(self._free_at, sent) + len(data) / self.rate
                packets.put_nowait((sent + self.delay, data))
                await asyncio.sleep(sent - time.time() - 0.01)
        packets.put_nowait((0, b""))
        await delivering

    async def connect(self, reader, writer):
        await asyncio.sleep(2 * self.delay)  # TCP's handshake
        there = await asyncio.open_connection(self.upstream.hostname, self.upstream.port)
        await asyncio.gather(
            self._carry(reader, there[1], False), self._carry(there[0], writer, True)
        )


@contextmanager
def slow_line(url, bits_per_second=10e6, round_trip=0.04):
    """Gives the line, whose `url` leads to the local server at `url`."""
    line, loop = SlowLine(url, bits_per_second, round_trip), asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, daemon=True).start()
    starting = asyncio.start_server(line.connect, "127.0.0.1", 0)
    server = asyncio.run_coroutine_threadsafe(starting, loop).result()
    line.url = f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}/"
    try:
        yield line
    finally:
        loop.call_soon_threadsafe(server.close)
