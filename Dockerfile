ARG BASE_IMAGE=python:3.11-slim

FROM ${BASE_IMAGE} AS build
ENV PIP_NO_CACHE_DIR=1 PIP_DISABLE_PIP_VERSION_CHECK=1
RUN python3 -m venv /opt/emplite
COPY requirements.lock /src/
RUN /opt/emplite/bin/pip install --require-hashes --only-binary :all: -r /src/requirements.lock
COPY pyproject.toml LICENSE README.md /src/
COPY service /src/service
COPY training /src/training
COPY model_artifacts /src/model_artifacts
RUN /opt/emplite/bin/pip install --no-deps /src \
    && /opt/emplite/bin/pip uninstall --yes setuptools pip

FROM ${BASE_IMAGE}
COPY --from=build /opt/emplite /opt/emplite
ENV PATH=/opt/emplite/bin:$PATH PYTHONDONTWRITEBYTECODE=1 EMPLITE_HOST=0.0.0.0
USER 10001:10001
EXPOSE 8000
HEALTHCHECK --interval=10s --timeout=3s --start-period=10s \
    CMD ["python3", "-c", "import http.client, os; c = http.client.HTTPConnection('127.0.0.1', int(os.environ.get('EMPLITE_PORT') or 8000)); c.request('GET', '/readyz'); exit(c.getresponse().status != 200)"]
# The exec form makes the server process 1, so that SIGTERM reaches it.
ENTRYPOINT ["emplite"]
CMD ["serve"]
