# From the top of the repository:  docker build -f deploy/docker/Dockerfile -t tingfeng:0.1.0 .

FROM python:3.11-slim-bookworm AS base
# Numba keys its cache by CPU. Generic code lets kernels that were compiled here run on any node.
ENV PATH=/opt/tingfeng/bin:$PATH \
    NUMBA_CPU_NAME=generic

FROM base AS build
WORKDIR /source
COPY . .
RUN python -m venv /opt/tingfeng \
    && pip install --no-cache-dir --constraint constraints.txt .
# The demo compiles all the kernels but redaction's, and fails the build unless records get through.
ENV NUMBA_CACHE_DIR=/opt/tingfeng/kernels
RUN tingfeng demo --seconds 3 \
    && python -c "from tingfeng.worker.routes.privacy.personal_data import mask_all; mask_all(['13800138000'])" \
    && chmod -R a+rX /opt/tingfeng/kernels

FROM base
COPY --from=build /opt/tingfeng /opt/tingfeng
COPY deploy/docker/entrypoint.sh /opt/tingfeng/entrypoint.sh
USER 10001:10001
# Configs read this with `listen = "${TINGFENG_LISTEN}"`: in a container, loopback is out of everyone's reach.
ENV TINGFENG_LISTEN=0.0.0.0:9464
EXPOSE 9464
HEALTHCHECK --interval=30s --timeout=5s --start-period=60s \
    CMD ["python", "-c", "from urllib.request import urlopen; urlopen('http://127.0.0.1:9464/healthz')"]
ENTRYPOINT ["sh", "/opt/tingfeng/entrypoint.sh"]
CMD ["run", "/etc/tingfeng/config.toml"]
