# From the repository's root: docker build -f deploy/Dockerfile -t verdict-sidecar:0.1.0 .
ARG BASE=python:3.11-slim-bookworm

FROM ${BASE} AS packages
ENV PIP_NO_CACHE_DIR=1 PIP_ONLY_BINARY=:all:
WORKDIR /src
COPY requirements/runtime.txt requirements/
RUN python -m venv /opt/venv \
    && /opt/venv/bin/pip install --quiet --require-hashes --no-deps -r requirements/runtime.txt

FROM packages AS service
COPY pyproject.toml README.md ./
COPY sidecar/ sidecar/
RUN /opt/venv/bin/pip install --quiet --no-deps --no-build-isolation .

# The default models need no torch. It exports any other to ONNX, and stays behind in this stage.
FROM packages AS models
# Options of `sidecar models pull`. With none, only the default embedder is baked in.
ARG MODELS="--entailment"
COPY requirements/extras.txt requirements/
RUN if [ -n "$MODELS" ] && [ "$MODELS" != --entailment ]; then \
        /opt/venv/bin/pip install --quiet --no-compile --require-hashes --no-deps -r requirements/extras.txt; \
    fi
COPY sidecar/ sidecar/
RUN PYTHONPATH=/src /opt/venv/bin/python -m sidecar models pull --device cpu --to /opt/models $MODELS \
    && chmod -R a+rX /opt/models

FROM ${BASE}
COPY --from=models /opt/models/ /opt/cache/verdict-sidecar/models/
COPY --from=service /opt/venv/ /opt/venv/
# Models are found under XDG_CACHE_HOME, so that `models.cache_dir` in a config still counts.
ENV PATH=/opt/venv/bin:$PATH XDG_CACHE_HOME=/opt/cache HOME=/tmp
USER 10001:10001
EXPOSE 8080 8081
ENTRYPOINT ["sidecar"]
CMD ["run"]
