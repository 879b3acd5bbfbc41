"""The SLAM settings that users may change. Their defaults are the core's."""

from pydantic import Field

import daslam_native as native
from daslam_env.settings import Settings

_CORE = native.SlamConfig()


class SlamSettings(Settings):
    resolution: float = Field(default=_CORE.resolution, ge=0.02, le=0.2)  # m
    keyframe_distance: float = Field(default=_CORE.keyframe_distance, ge=0.05, le=2)  # m
    keyframe_turn: float = Field(default=_CORE.keyframe_turn, ge=0.05, le=1.5)  # rad
    close_loops: bool = _CORE.close_loops
    match_every_scan: bool = _CORE.match_every_scan

    def native_config(self) -> native.SlamConfig:
        return native.SlamConfig(**self.model_dump(include=set(SlamSettings.model_fields)))
