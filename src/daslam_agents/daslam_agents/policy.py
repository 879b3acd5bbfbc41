"""The policy file: one ONNX model, with its metadata. Its format is in docs/formats.md."""

import json
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from daslam_env.errors import InputError
from daslam_env.robots import Robot
from daslam_env.settings import Settings, validate
from daslam_env.tasks import Task

FORMAT = 1
METADATA_KEY = "daslam"
_MAX_BYTES = 256 << 20
# The protobuf string "location", after its length. Any tensor can name a file under that key, and
# onnxruntime reads the file for one in a branch, an attribute or a sparse initializer.
_EXTERNAL_DATA = re.compile(rb"[\x08\x00]location")


class PolicyMetadata(Settings):
    format: int = FORMAT
    task: Task
    robot: Robot
    distribution: Literal["categorical", "gaussian"]
    action_selection: Literal["sampled", "greedy"]
    recipe: dict[str, Any]  # a record of the training; never acted on
    seed: int
    steps: int
    commit: str | None


class Policy:
    def __init__(self, path: Path) -> None:
        import onnxruntime  # slow to import, and classical agents do without

        self.path = path
        if path.stat().st_size > _MAX_BYTES:
            raise InputError(f"{path} is over 256 MiB; check that it is a policy.onnx")
        if _EXTERNAL_DATA.search(model := path.read_bytes()):
            raise InputError(
                f"{path} is not a whole daslam policy: it refers to another file; "
                "export it with its weights inside"
            )
        options = onnxruntime.SessionOptions()
        options.add_session_config_entry("session.load_model_format", "ONNX")
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.log_severity_level = 4
        try:
            self.session = onnxruntime.InferenceSession(
                model, options, providers=["CPUExecutionProvider"]
            )
            data = json.loads(self.session.get_modelmeta().custom_metadata_map[METADATA_KEY])
            is_newer = data["format"] > FORMAT
        except Exception as error:  # onnxruntime's errors share no narrower base
            raise InputError(
                f"{path} is not a whole daslam policy; "
                "use the policy.onnx that 'daslam train' wrote"
            ) from error
        if is_newer:
            raise InputError(
                f"{path} has format {data['format']}, and this release reads {FORMAT}; "
                "upgrade daslam"
            )
        self.metadata = validate(PolicyMetadata, data, path)

    def check_robot(self, robot: Robot) -> None:
        """Noise and drift may differ from training's. The body and the lidar's reach may not,
        unless the policy only chooses goals."""
        trained = self.metadata.robot
        if self.metadata.task.has_goals:
            return
        if (robot.body, robot.lidar.range_max) != (trained.body, trained.lidar.range_max):
            raise InputError(
                f"{self.path.name} was trained for {trained.name}, and {robot.name} has "
                "another body or lidar range; use --agent frontier, "
                f"or train a policy with --set robot={robot.name}"
            )

    def check_task(self) -> None:
        """Whether the network has the input and the output that its task's agent will use."""
        inputs = {
            each.name for each in self.session.get_inputs() if not each.name.startswith("state_in")
        }
        outputs = {each.name: each.shape[-1:] for each in self.session.get_outputs()}
        space = self.metadata.task.controls(1).space
        if isinstance(space, spaces.Box):
            fits = outputs.get("mean") == [2] and self.metadata.distribution == "gaussian"
        else:
            fits = outputs.get("logits") == [space.n] or (
                "logits" in outputs and self.takes_any_size
            )
        if inputs - {"action_mask"} != {"observation"} or not fits:
            raise InputError(
                f"{self.path}'s network does not fit the task that it names; export it again"
            )

    @property
    def takes_any_size(self) -> bool:
        """Of map image."""
        width = self.session.get_inputs()[0].shape[-1]
        return self.metadata.task.has_lattice and not isinstance(width, int)

    def actor(self, seed: int) -> "Actor":
        return Actor(self, seed)


class Actor:
    """One run of a policy: its random generator and its recurrent state."""

    def __init__(self, policy: Policy, seed: int) -> None:
        self._session, self._metadata = policy.session, policy.metadata
        self._rng = np.random.default_rng(seed)
        self._input_shapes = {each.name: each.shape for each in self._session.get_inputs()}
        self._output_names = [each.name for each in self._session.get_outputs()]
        self._state: dict[str, NDArray[Any]] = {}
        self.outputs: dict[str, NDArray[Any]] = {}  # the latest

    def act(
        self, observations: Mapping[str, NDArray[Any]], mask: NDArray[np.bool_] | None = None
    ) -> NDArray[Any]:
        """An action for each row of the observations. `mask` is true for the actions allowed."""
        outputs = self.outputs = self._run(observations, mask)
        is_sampled = self._metadata.action_selection == "sampled"
        if self._metadata.distribution == "gaussian":
            mean = outputs["mean"]
            noise = (
                np.exp(outputs["log_std"]) * self._rng.standard_normal(mean.shape)
                if is_sampled
                else 0
            )
            return np.asarray(np.clip(mean + noise, -1, 1))
        logits = outputs["logits"]
        if is_sampled:
            logits = logits + self._rng.gumbel(size=logits.shape)
        return np.asarray(
            np.argmax(logits if mask is None else np.where(mask, logits, -np.inf), axis=1)
        )

    def _run(
        self, observations: Mapping[str, NDArray[Any]], mask: NDArray[np.bool_] | None
    ) -> dict[str, NDArray[Any]]:
        rows = len(next(iter(observations.values())))
        feed = {**self._state, **observations}
        for name, shape in self._input_shapes.items():
            if name == "action_mask":
                feed[name] = np.ones((rows, shape[1]), bool) if mask is None else mask
            elif name.startswith("state_in") and name not in feed:
                feed[name] = np.zeros((rows, *shape[1:]), np.float32)
        outputs = dict(zip(self._output_names, self._session.run(None, feed), strict=True))
        if any(np.isnan(value).any() for value in outputs.values()):
            raise FloatingPointError("the policy gave NaN")
        self._state = {
            name.replace("state_out", "state_in"): value
            for name, value in outputs.items()
            if name.startswith("state_out")
        }
        return outputs
