FROM python:3.14-slim AS build
COPY . /source
RUN python -m venv /opt/sensift && /opt/sensift/bin/pip install --no-cache-dir "/source[dask,grammar]"

FROM python:3.14-slim
RUN useradd --uid 10001 --home-dir /data --create-home sensift
COPY --from=build /opt/sensift /opt/sensift
# /data holds uploads, compiled kernels and, without Postgres, the store.
ENV PATH=/opt/sensift/bin:$PATH HOME=/data NUMBA_CACHE_DIR=/data/kernels PYTHONUNBUFFERED=1
USER 10001
WORKDIR /data
VOLUME /data
EXPOSE 8000
ENTRYPOINT ["sensift"]
CMD ["serve", "--host", "0.0.0.0", "--port", "8000"]
