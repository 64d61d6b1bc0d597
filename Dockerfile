FROM python:3.13-slim AS build
RUN pip install --no-cache-dir uv
COPY . /source
RUN UV_PROJECT_ENVIRONMENT=/opt/palace uv sync --project /source --locked --no-dev --no-editable

FROM python:3.13-slim
COPY --from=build /opt/palace /opt/palace
RUN useradd --system --home-dir /data --create-home palace
USER palace
WORKDIR /data
# The model is downloaded to the home folder, so the volume keeps it too.
VOLUME /data
ENV PATH=/opt/palace/bin:$PATH PALACE_HOME=/data/palace
EXPOSE 8750
HEALTHCHECK CMD ["python", "-c", "import urllib.request; urllib.request.urlopen('http://127.0.0.1:8750/healthz')"]
CMD ["palace", "serve", "--host", "0.0.0.0", "--workers", "2"]
