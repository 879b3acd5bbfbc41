"""Times every interface, on a small and a large input, beside its peer where it has one.

python benchmarks/speed.py [PART]... [--log intel.clf] [--floors WORLD...]

It takes about ten minutes, and wants an idle machine. With ROS sourced, it times the nodes too and,
given the log, slam_toolbox.
"""

import argparse
import os
import subprocess
import sys
from pathlib import Path

_SMALL, _LARGE = "house:5000", "institute:5000"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help="by default, all")
    parser.add_argument("--log", default="", help="a CARMEN log, with its .relations beside it")
    parser.add_argument("--floors", nargs="+", default=[_LARGE], help="worlds, to see cost by area")
    options = parser.parse_args()
    has_ros = "ROS_DISTRO" in os.environ
    parts = {
        "metrics": [],
        "stepping": ["rooms", _SMALL, _LARGE],
        "training": [],
        "commands": [_SMALL, _LARGE, *(["--log", options.log] if options.log else [])],
        "scale": [_SMALL, *options.floors],
        "memory": [],
        **({"ros_nodes": []} if has_ros else {}),
        **({"toolbox_peer": [options.log]} if has_ros and options.log else {}),
    }
    if unknown := set(options.parts) - set(parts):
        parser.error(f"cannot run {', '.join(unknown)}; choose from {', '.join(parts)}")
    for name in options.parts or parts:
        print(f"\n== {name}", flush=True)
        script = Path(__file__).with_name(f"{name}.py")
        subprocess.run([sys.executable, script, *parts[name]], check=True)


if __name__ == "__main__":
    main()
