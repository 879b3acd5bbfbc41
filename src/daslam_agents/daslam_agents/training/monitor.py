"""What is noted at each step of training: episodes, reward terms, and signs of collapse."""

import sys
from collections import defaultdict
from collections.abc import Callable

from stable_baselines3.common.callbacks import BaseCallback

from daslam_agents.training.collapse import CollapseWatch
from daslam_agents.training.journal import Journal
from daslam_env.sb3_env import TaskVecEnv


class Monitor(BaseCallback):
    def __init__(
        self,
        env: TaskVecEnv,
        episodes: Journal,
        between_updates: Callable[[], None],
        should_stop: Callable[[], bool],
    ) -> None:
        super().__init__()
        self._env, self._episodes = env, episodes
        self._between_updates, self._should_stop = between_updates, should_stop
        self._collapse, self._has_warned = CollapseWatch(), False
        self._term_sums: dict[str, float] = defaultdict(float)
        self._steps_summed = 0

    def _on_rollout_start(self) -> None:
        self._between_updates()

    def _on_step(self) -> bool:
        ended = [
            (each["episode"]["r"], each["episode"]["l"], each["completeness"])
            for each in self.locals["infos"]
            if each
        ]
        if ended:
            self._episodes.add(self.num_timesteps, ended)
        for name, values in self._env.last_step.reward_terms.items():
            self._term_sums[name] += values.sum() / len(values)
        self._steps_summed += 1

        verdict = self._collapse.add(self._env.episodes.fleet.beliefs.pose, self.locals["dones"])
        if verdict and not self._has_warned:
            self._has_warned = True
            print(
                f"daslam: at step {self.num_timesteps:,} the policy is mostly {verdict}; check "
                "that exploring pays more, soften 'collision', or raise 'ent_coef'",
                file=sys.stderr,
            )
        return not self._should_stop()

    def _on_rollout_end(self) -> None:
        for name, total in self._term_sums.items():
            self.logger.record_mean(f"reward/{name}", total / self._steps_summed)
        self.logger.record("rollout/stuck_share", self._collapse.stuck_share)
        self._term_sums.clear()
        self._steps_summed = 0
