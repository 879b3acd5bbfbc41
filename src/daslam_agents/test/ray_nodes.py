"""Runs two Ray nodes of one core each, in a network of their own, until standard input closes.

It prints the address. A line of input kills the second node.
"""

import socket
import sys

import ray.dashboard.agent  # noqa: F401  # compiled now, as a node gives it only 15 s to start
from ray.cluster_utils import Cluster

assert [name for _, name in socket.if_nameindex()] == ["lo"], "run this under 'unshare --net'"
options = {"num_cpus": 1, "num_gpus": 0, "object_store_memory": 80 << 20}
cluster = Cluster()
try:
    cluster.add_node(**options, include_dashboard=False, no_monitor=True)
    second = cluster.add_node(**options)
    print(cluster.address, flush=True)
    for _ in sys.stdin:
        cluster.remove_node(second, allow_graceful=False)
        print("killed", flush=True)
finally:
    cluster.shutdown()
