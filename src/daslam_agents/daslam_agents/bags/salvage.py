"""Reads a bag's file from its start, without the index that a cut-off one lacks.

Each reader yields messages until it meets the cut, and then raises. The framing is walked here
because the libraries drop the chunk that holds the cut, which may be minutes of a drive.
"""

import io
import os
import shutil
import sqlite3
import struct
import tempfile
import zlib
from collections.abc import Collection, Iterator
from contextlib import closing
from pathlib import Path
from typing import BinaryIO

import lz4.frame  # type: ignore[import-untyped]
import zstandard
from rosbags.rosbag1.reader import Header, RecordType, decompressors, read_bytes, read_uint32

Message = tuple[str, str, int, bytes]  # topic, type, the recorder's time in ns, data

_MCAP_MAGIC = b"\x89MCAP0\r\n"
_FOOTER, _SCHEMA, _CHANNEL, _MESSAGE, _CHUNK = range(2, 7)  # MCAP's opcodes


def unzstd(data: bytes) -> bytes:
    """As much as there is, if it is cut off."""
    return zstandard.ZstdDecompressor().decompressobj().decompress(data)


def torn_bytes(path: Path) -> int:
    """Those past an SQLite file's last whole page. SQLite would fill that page up with zeros."""
    if path.suffix != ".db3":
        return 0
    with path.open("rb") as file:
        [page] = struct.unpack(">16xH", file.read(18))
        return _size(file) % (65536 if page == 1 else page)


def salvage(path: Path, kinds: Collection[str]) -> Iterator[Message]:
    if path.suffix == ".zstd":
        with tempfile.TemporaryDirectory() as folder:
            with path.open("rb") as packed, (plain := Path(folder, path.stem)).open("wb") as file:
                zstandard.ZstdDecompressor().copy_stream(packed, file)
            yield from salvage(plain, kinds)
    elif torn := torn_bytes(path):
        with tempfile.TemporaryDirectory() as folder:
            os.truncate(
                copy := shutil.copyfile(path, Path(folder, path.name)), path.stat().st_size - torn
            )
            yield from _sqlite(copy, kinds)
        raise EOFError
    elif path.suffix == ".db3":
        yield from _sqlite(path, kinds)
    else:
        with path.open("rb") as file:
            messages = _mcap(file) if path.suffix == ".mcap" else _ros1(file)
            yield from (each for each in messages if each[1] in kinds)


def _sqlite(path: Path, kinds: Collection[str]) -> Iterator[Message]:
    mode = "mode=ro" if Path(f"{path}-wal").is_file() else "immutable=1"
    with closing(sqlite3.connect(f"{path.resolve().as_uri()}?{mode}", uri=True)) as database:
        database.execute("PRAGMA writable_schema = ON")  # or a short file is refused outright
        yield from database.execute(
            "SELECT name, type, timestamp, data FROM messages CROSS JOIN topics "
            f"WHERE topics.id = topic_id AND type IN ({','.join('?' * len(kinds))}) "
            "ORDER BY messages.id",
            list(kinds),
        )


def _mcap(file: BinaryIO) -> Iterator[Message]:
    if file.read(len(_MCAP_MAGIC)) != _MCAP_MAGIC:
        raise ValueError("not an MCAP file")
    kinds, channels = {0: ""}, {}
    for opcode, body in _mcap_records(file):
        if opcode == _FOOTER:
            return
        if opcode == _SCHEMA:
            kinds[struct.unpack_from("<H", body)[0]] = _mcap_string(body, 2)
        elif opcode == _CHANNEL:
            channel, schema = struct.unpack_from("<HH", body)
            channels[channel] = _mcap_string(body, 4), kinds[schema]
        elif opcode == _MESSAGE:
            channel, _, time, _ = struct.unpack_from("<HIQQ", body)
            yield *channels[channel], time, body[22:]
    raise EOFError


def _mcap_records(file: BinaryIO) -> Iterator[tuple[int, bytes]]:
    """Those inside the chunks too."""
    end = _size(file)
    while file.tell() < end:
        opcode, size = struct.unpack("<BQ", file.read(9))
        body = file.read(min(size, end))
        if opcode == _CHUNK:
            yield from _mcap_records(io.BytesIO(_mcap_chunk(body, is_whole=len(body) == size)))
        if len(body) < size:
            raise EOFError
        yield opcode, body


def _mcap_chunk(body: bytes, is_whole: bool) -> bytes:
    [checksum], compression = struct.unpack_from("<I", body, 24), _mcap_string(body, 28)
    unpack = {"": bytes, "zstd": unzstd, "lz4": lz4.frame.LZ4FrameDecompressor().decompress}
    records: bytes = unpack[compression](body[40 + len(compression) :])
    if is_whole and checksum not in (0, zlib.crc32(records)):
        raise ValueError("a chunk fails its checksum")
    return records


def _mcap_string(body: bytes, offset: int) -> str:
    [size] = struct.unpack_from("<I", body, offset)
    return body[offset + 4 : offset + 4 + size].decode()


def _ros1(file: BinaryIO) -> Iterator[Message]:
    if file.readline(16) != b"#ROSBAG V2.0\n":
        raise ValueError("not a ROS 1 bag")
    connections = {}
    for header, data in _ros1_records(file):
        if header.get_uint8("op") == RecordType.CONNECTION:
            fields = Header.read(io.BytesIO(len(data).to_bytes(4, "little") + data))
            kind = fields.get_string("type").replace("/", "/msg/")
            connections[header.get_uint32("conn")] = header.get_string("topic"), kind
        elif header.get_uint8("op") == RecordType.MSGDATA:
            yield *connections[header.get_uint32("conn")], header.get_time("time"), data


def _ros1_records(file: BinaryIO) -> Iterator[tuple[Header, bytes]]:
    """Those inside the chunks too."""
    end = _size(file)
    while file.tell() < end:
        header, size = Header.read(file), read_uint32(file)
        if header.get_uint8("op") != RecordType.CHUNK:
            yield header, read_bytes(file, size)
        # A plain chunk's records simply follow it, even if the recorder never filled in its size.
        elif (compression := header.get_string("compression")) != "none":
            yield from _ros1_records(io.BytesIO(decompressors[compression](read_bytes(file, size))))


def _size(file: BinaryIO) -> int:
    position, size = file.tell(), file.seek(0, os.SEEK_END)
    file.seek(position)
    return size
