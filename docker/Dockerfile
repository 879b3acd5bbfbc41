# From the repository's root: docker build -f docker/Dockerfile -t daslam .
FROM ros:humble
SHELL ["/bin/bash", "-c"]
WORKDIR /opt/daslam

COPY src src
RUN apt-get update \
    && rosdep update --rosdistro humble \
    && rosdep install --from-paths src --ignore-src -y \
    && apt-get install -y --no-install-recommends python3-venv \
    && rm -rf /var/lib/apt/lists/*

# The libraries that rosdep lacks, or has too old. With EXTRAS="--extra train", torch too.
ARG EXTRAS=""
COPY pyproject.toml colcon.meta ./
ENV VIRTUAL_ENV=/opt/venv PATH=/opt/venv/bin:$PATH
RUN /usr/bin/python3 -m venv --system-site-packages /opt/venv \
    && pip install --no-cache-dir uv \
    && uv pip install --no-cache --requirements pyproject.toml $EXTRAS 'numpy<2' pybind11

RUN source /opt/ros/humble/setup.bash && colcon build && rm -rf build log

COPY docker/entrypoint.sh /entrypoint.sh
WORKDIR /data
ENTRYPOINT ["/entrypoint.sh"]
CMD ["ros2", "launch", "daslam_bringup", "explore.launch.py"]
