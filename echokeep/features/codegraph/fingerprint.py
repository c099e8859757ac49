"""How much of a piece of code is still there. A fingerprint holds hashes, never the code itself."""

import re
import struct
import zlib
from collections import Counter
from itertools import pairwise

# Brackets, quotes, commas and spacing are left out, so that a formatter changes nothing.
_TOKEN = re.compile(r"\w+|[-+*/%<>=!&|^]+")
_SAMPLE = 128


def _pairs(text: str) -> list[int]:
    tokens = _TOKEN.findall(text)
    return [zlib.crc32(f"{left} {right}".encode()) for left, right in pairwise(tokens)]


def fingerprint(text: str) -> bytes:
    """How many pairs of neighbouring tokens the text has, and a sample of them. Empty if it has none."""
    pairs = _pairs(text)
    sample = sorted(set(pairs))[:_SAMPLE]
    return struct.pack(f"<{len(sample) + 1}I", len(pairs), *sample) if pairs else b""


def _unpack(old: bytes) -> tuple[int, set[int]]:
    size, *sample = struct.unpack(f"<{len(old) // 4}I", old)
    return size, set(sample)


def remaining(old: bytes, text: str) -> float:
    """The share of the old code that `text` holds. What was added does not count against it."""
    _, sample = _unpack(old)
    return len(sample.intersection(_pairs(text))) / len(sample)


def likeness(old: bytes, text: str) -> float:
    """Like `remaining`, but also low if the old code is now a small part of the whole."""
    size, share = _unpack(old)[0], remaining(old, text)
    return min(share, 2 * share * size / (size + len(_pairs(text))))


def remaining_together(old: bytes, text: str) -> float:
    """Like `remaining`, within the best stretch of `text`: lines may move, but look-alikes all over do not count."""
    (size, sample), pairs = _unpack(old), _pairs(text)
    width, best = 2 * size + 4, 0
    window: Counter[int] = Counter()
    for index, pair in enumerate(pairs):
        if pair in sample:
            window[pair] += 1
        if index >= width and (leaving := pairs[index - width]) in sample:
            window[leaving] -= 1
            if not window[leaving]:
                del window[leaving]
        best = max(best, len(window))
    return best / len(sample)
