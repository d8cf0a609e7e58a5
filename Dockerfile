FROM python:3.11-slim-bookworm

RUN apt-get update \
    && apt-get install -y --no-install-recommends chromium-headless-shell fonts-dejavu-core redis-server \
    && rm -rf /var/lib/apt/lists/*

COPY requirements.txt /source/
RUN pip install --no-cache-dir --requirement /source/requirements.txt
COPY . /source
RUN pip install --no-cache-dir --no-deps /source

# Not root, since Chromium has no sandbox for root.
RUN useradd --create-home gid && install --directory --owner gid --mode 700 /data
USER gid
WORKDIR /home/gid
ENV GID_DATA_DIR=/data GID_HOST=0.0.0.0
VOLUME /data
EXPOSE 8000
ENTRYPOINT ["gid"]
CMD ["up"]
