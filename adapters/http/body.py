"""A reply's body, unpacked within a limit on memory."""

import zlib
from collections.abc import Iterable, Iterator
from io import BytesIO

import httpx

MB = 2**20

_GZIP_OR_ZLIB = zlib.MAX_WBITS | 32
_PACKED = ("gzip", "deflate")
_GREATEST_EXPANSION = 250  # a very repetitive listing shrinks 100 times; a bomb, 1,000 times


class BodyError(Exception):
    """Its text goes on from "the reply"."""


def read_body(headers: httpx.Headers, chunks: Iterable[bytes], limit_mb: float) -> bytes:
    too_large = f"is over the limit of {limit_mb:g} MB"
    if int(headers.get("Content-Length", 0)) > limit_mb * MB:
        raise BodyError(too_large)
    codings = headers.get_list("Content-Encoding", split_commas=True)
    packings = sum(coding.lower() in _PACKED for coding in codings)
    if packings > 1:
        raise BodyError("is compressed more than once")

    with BytesIO() as body:  # closed, or an error's traceback would keep its memory
        for chunk in _unpacked(chunks) if packings else chunks:
            if body.tell() + len(chunk) > limit_mb * MB:
                raise BodyError(too_large)
            body.write(chunk)
        return body.getvalue()


def _unpacked(chunks: Iterable[bytes]) -> Iterator[bytes]:
    unpacker, packed_size, size = zlib.decompressobj(_GZIP_OR_ZLIB), 0, 0
    for chunk in chunks:
        packed_size += len(chunk)
        while not unpacker.eof:
            try:
                piece = unpacker.decompress(chunk, MB)
            except zlib.error:
                raise BodyError("is not the gzip that it claims to be") from None
            size += len(piece)
            if size > MB + packed_size * _GREATEST_EXPANSION:
                raise BodyError(f"unpacks to over {_GREATEST_EXPANSION} times its size")
            yield piece
            if len(piece) < MB:
                break
            chunk = unpacker.unconsumed_tail
    if packed_size and not unpacker.eof:
        raise BodyError("is gzip that was cut short")
