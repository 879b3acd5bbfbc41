"""The C++ core: metrics, simulator, SLAM, navigator, shield and batch stepping.

Long calls release the GIL. An object that changes must be used by one thread at a time.
"""

from daslam_native._core import *  # noqa: F403
