"""The serialised messages in a bag's files."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from pathlib import Path

import zstandard
from rosbags import rosbag1, rosbag2

from daslam_agents.bags.salvage import Message, salvage, torn_bytes, unzstd
from daslam_env.errors import InputError

MAX_BYTES = 2 << 30  # of the messages that are kept; cameras and the like do not count

Topics = dict[tuple[str, str], list[tuple[int, bytes]]]  # by name and type; ns and data


def is_ros1(path: Path) -> bool:
    return path.suffix in (".bag", ".active") and not path.is_dir()


def read_topics(path: Path, kinds: Collection[str]) -> tuple[Topics, list[str]]:
    """The messages of these types, and a remark if the bag is not whole."""
    files = _files_of(path)
    topics: Topics = defaultdict(list)
    if _collect(_read_whole(path, files, kinds), topics, path):
        return topics, []
    topics.clear()
    for file in files:
        if not _collect(salvage(file, kinds), topics, path):
            return topics, [f"{file} is cut off or damaged, and is read up to there"]
    return topics, [
        f"{path} is cut off, was never closed or has an unreadable index, and is read without one"
    ]


def _files_of(path: Path) -> list[Path]:
    """In the order of their recording."""
    try:
        if not path.is_dir():
            path.open("rb").close()
            return [path]
        files = [each for each in path.iterdir() if each.suffix in (".db3", ".mcap", ".zstd")]
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}; check the path") from error
    if not files:
        raise InputError(f"{path} has no .db3 or .mcap files; give a bag's folder, or its file")
    # A file that was being compressed is there twice, and the plain one is the whole one.
    files = [each for each in files if each.with_suffix("") not in files]
    return sorted(files, key=lambda each: [part.zfill(9) for part in re.split(r"(\d+)", each.name)])


def _read_whole(path: Path, files: list[Path], kinds: Collection[str]) -> Iterator[Message]:
    for file in files:
        # rosbags notices neither a torn page nor the messages in SQLite's write-ahead log.
        if torn_bytes(file) or ((log := Path(f"{file}-wal")).is_file() and log.stat().st_size):
            raise EOFError
    with rosbag1.Reader(path) if is_ros1(path) else rosbag2.Reader(path) as reader:
        if wanted := [each for each in reader.connections if each.msgtype in kinds]:
            for connection, time, data in reader.messages(wanted):
                yield connection.topic, connection.msgtype, time, data


def _collect(messages: Iterator[Message], topics: Topics, path: Path) -> bool:
    """Returns whether the messages came to a proper end."""
    size = sum(len(data) for topic in topics.values() for _, data in topic)
    try:
        for topic, kind, time, data in messages:
            # Only metadata.yaml says that messages are compressed, and it may be missing.
            if not is_ros1(path) and data[:4] == zstandard.FRAME_HEADER:
                data = unzstd(data)
            topics[topic, kind].append((time, data))
            if (size := size + len(data)) > MAX_BYTES:
                break
    except PermissionError as error:
        raise InputError(
            f"cannot read {error.filename}: {error.strerror}; check the path"
        ) from error
    except Exception:  # the readers' and decompressors' errors share no narrower base
        return False
    if size > MAX_BYTES:
        raise InputError(f"{path} has over 2 GiB of scans, odometry and TF; map it in parts")
    return True
