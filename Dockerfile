# Targets: score (no torch), train-cuda, and train-cpu, which is the default and runs every command.

FROM python:3.11-slim-bookworm AS base
ENV PIP_NO_CACHE_DIR=1 \
    PIP_DISABLE_PIP_VERSION_CHECK=1 \
    PIP_ROOT_USER_ACTION=ignore
# Debian drops old versions of git from its archive, so a pin would soon break the build.
# hadolint ignore=DL3008
RUN apt-get update \
    && apt-get install --yes --no-install-recommends git libgomp1 \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --no-create-home faultcast \
    && install --directory --mode 1777 /cache /out
COPY requirements/score.txt requirements/train.txt /opt/faultcast/
RUN pip install --requirement /opt/faultcast/score.txt
# These also hold under `docker run --user`, whose user has no name and no home.
ENV HOME=/cache \
    USER=faultcast \
    FAULTCAST_CACHE=/cache/faultcast
WORKDIR /repo
ENTRYPOINT ["faultcast"]
CMD ["--help"]

FROM python:3.11-slim-bookworm AS wheel
COPY . /source
RUN pip wheel --no-cache-dir --no-deps --wheel-dir /wheel /source

FROM base AS score
COPY --from=wheel /wheel /opt/faultcast/wheel
RUN pip install --no-deps /opt/faultcast/wheel/*.whl
USER 10001

FROM base AS train-cuda
# torch's default build brings its CUDA libraries; `docker run --gpus` brings the driver.
RUN pip install --requirement /opt/faultcast/train.txt
COPY --from=wheel /wheel /opt/faultcast/wheel
RUN pip install --no-deps /opt/faultcast/wheel/*.whl
ENV NVIDIA_DRIVER_CAPABILITIES=compute,utility
USER 10001

FROM base AS train-cpu
# PyTorch's index of CPU builds saves several gigabytes. Blank means pip's own index.
ARG TORCH_INDEX=""
# hadolint ignore=DL3013
RUN pip install --no-deps ${TORCH_INDEX:+"--index-url=$TORCH_INDEX"} \
        "$(grep --max-count=1 --only-matching '^torch==[0-9.]*' /opt/faultcast/train.txt)" \
    && pip install --requirement /opt/faultcast/train.txt
COPY --from=wheel /wheel /opt/faultcast/wheel
RUN pip install --no-deps /opt/faultcast/wheel/*.whl
USER 10001
