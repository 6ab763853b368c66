"""A file's bytes, unpacked, and its text."""

import gzip
import io
import zlib
from pathlib import Path

from charset_normalizer import from_bytes

from auctive.data.files import limits
from auctive.errors import AuctiveError

ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]
"""Left to choose among every code page, the detector takes short Western text for others."""
CHUNK = 1 << 26


def suffix_of(path: Path) -> str:
    """The suffix that names the format: `.csv` for `rows.CSV.gz`."""
    return Path(path.name.lower().removesuffix(".gz")).suffix


def unpacked(path: Path) -> bytes:
    limits.check_bytes(path.stat().st_size)
    data = path.read_bytes()
    if not data.startswith(b"\x1f\x8b"):
        return data
    try:
        with gzip.open(io.BytesIO(data)) as packed:
            first = packed.read(CHUNK)
            # Measured before it is kept, so that a file past the limit never fills the memory.
            while packed.read(CHUNK):
                limits.check_bytes(packed.tell())
            limits.check_bytes(packed.tell())
            return first if packed.tell() == len(first) else gzip.decompress(data)
    except (EOFError, gzip.BadGzipFile, zlib.error) as error:
        raise AuctiveError("its compressed data is cut short or damaged. Copy it again.") from error


def decoded(data: bytes) -> str:
    best = from_bytes(data, cp_isolation=ENCODINGS, threshold=1, preemptive_behaviour=False).best()
    if best is None:
        raise AuctiveError("it is not text in UTF-8, UTF-16 or Windows-1252. Save it as UTF-8.")
    return str(best)
