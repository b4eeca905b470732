FROM python:3.12-slim AS build
WORKDIR /source
COPY pyproject.toml constraints.txt README.md ./
COPY gv_stream gv_stream
COPY topics topics
RUN python -m venv /opt/gv && /opt/gv/bin/pip install --no-cache-dir -c constraints.txt .

FROM python:3.12-slim
RUN useradd --create-home --uid 10001 arena && install -d -m 700 -o arena /data
COPY --from=build /opt/gv /opt/gv
USER arena
ENV PATH=/opt/gv/bin:$PATH GV_DATA=/data NUMBA_CACHE_DIR=/home/arena/compiled
WORKDIR /home/arena
# Compiles the counting loops now, so that a container on a like processor starts without doing it.
RUN gv demo --leagues 1 > /dev/null
VOLUME /data
ENTRYPOINT ["gv"]
CMD ["--help"]
