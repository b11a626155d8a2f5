import asyncio
import gzip
import random
from concurrent.futures import ThreadPoolExecutor

import pytest
from starlette.responses import Response

from costlib.ui.session.large_responses import in_pieces


@pytest.mark.parametrize("encoding", [b"gzip", b"identity"])
def test_a_download_arrives_whole_in_small_pieces(encoding):
    content, sent = random.Random(0).randbytes(2_000_000), []

    async def send(message):
        sent.append(message)

    request = {"type": "http", "headers": [(b"accept-encoding", encoding)]}
    answer = in_pieces(Response(content, media_type="text/csv"))(request, None, send)
    # Playwright may have this thread's event loop.
    with ThreadPoolExecutor(1) as thread:
        thread.submit(asyncio.run, answer).result()
    pieces = [message["body"] for message in sent[1:]]
    assert (gzip.decompress if encoding == b"gzip" else bytes)(b"".join(pieces)) == content
    assert max(map(len, pieces)) < 300_000
    assert not sent[-1].get("more_body")
