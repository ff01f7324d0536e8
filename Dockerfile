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
COPY requirements/score.txt requirements/train.txt bot/forges/install/packages.py /opt/faultcast/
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
# torch brings its CUDA libraries, and `docker run --gpus` the driver: this one or a newer one.
ARG CUDA_DRIVER=525.60.13
ARG TORCH_INDEX=""
RUN UV_CUDA_DRIVER_VERSION="$CUDA_DRIVER" python -I /opt/faultcast/packages.py /opt/faultcast/train.txt
COPY --from=wheel /wheel /opt/faultcast/wheel
RUN pip install --no-deps /opt/faultcast/wheel/*.whl
ENV NVIDIA_DRIVER_CAPABILITIES=compute,utility
USER 10001

FROM base AS train-cpu
# Blank means PyTorch's own index of CPU builds.
ARG TORCH_INDEX=""
RUN python -I /opt/faultcast/packages.py /opt/faultcast/train.txt
COPY --from=wheel /wheel /opt/faultcast/wheel
RUN pip install --no-deps /opt/faultcast/wheel/*.whl
USER 10001
