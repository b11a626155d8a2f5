"""Sends a download in pieces. Sent whole, it is copied to be compressed, and again to be queued."""

from starlette.middleware.gzip import GZipMiddleware
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_PIECE_BYTES = 1 << 18


def in_pieces(app: ASGIApp) -> ASGIApp:
    async def answer(request: Scope, receive: Receive, send: Send) -> None:
        async def send_pieces(message: Message) -> None:
            body, start = message.get("body", b""), 0
            while len(body) - start > _PIECE_BYTES:
                await send(dict(message, body=body[start : start + _PIECE_BYTES], more_body=True))
                start += _PIECE_BYTES
            await send(dict(message, body=body[start:]) if start else message)

        await app(request, receive, send_pieces)

    return GZipMiddleware(answer, compresslevel=1)
