# docker build -t talkover .                                 for CPUs
# docker build -t talkover --build-arg TORCH=cu132 .         for CUDA: PyTorch's wheel brings its libraries
FROM python:3.14-slim-bookworm
ARG TORCH=cpu

# KubeRay's health checks call wget.
# hadolint ignore=DL3008
RUN apt-get update \
    && apt-get install -y --no-install-recommends wget \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --create-home --uid 1000 talkover

WORKDIR /opt/talkover
COPY constraints.txt .
# hadolint ignore=DL3013
RUN pip install --no-cache-dir --constraint constraints.txt \
    --extra-index-url "https://download.pytorch.org/whl/${TORCH}" torch
COPY . .
# hadolint ignore=DL3013
RUN pip install --no-cache-dir --constraint constraints.txt ".[s3]" "ray[default]"

ENV RAY_USAGE_STATS_ENABLED=0 HF_HOME=/home/talkover/models
USER 1000
WORKDIR /home/talkover
CMD ["talkover", "--help"]
