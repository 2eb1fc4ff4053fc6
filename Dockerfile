FROM python:3.11-slim-bookworm AS build
RUN python -m venv /opt/kpsite
ENV PATH=/opt/kpsite/bin:$PATH PIP_NO_CACHE_DIR=1
WORKDIR /source
COPY requirements.txt .
# On Linux, the usual build of torch brings gigabytes of CUDA, which kpsite does not use.
RUN pip install --no-deps --index-url https://download.pytorch.org/whl/cpu "$(grep '^torch==' requirements.txt)" \
    && pip install -r requirements.txt
COPY . .
RUN pip install --no-deps .

FROM python:3.11-slim-bookworm
# LightGBM needs OpenMP.
RUN apt-get update \
    && apt-get install -y --no-install-recommends libgomp1 \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --create-home kpsite \
    && install -d -o kpsite -g kpsite /data /secrets
COPY --from=build /opt/kpsite /opt/kpsite
ENV PATH=/opt/kpsite/bin:$PATH KPSITE_HOME=/data PYTHONUNBUFFERED=1
USER kpsite
WORKDIR /home/kpsite
EXPOSE 8000
CMD ["kpsite", "serve", "--host", "0.0.0.0"]
