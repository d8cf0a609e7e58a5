x-gid: &gid
  build: .
  init: true
  restart: unless-stopped
  env_file: .env
  environment:
    GID_DATABASE_URL: postgres://gid:${POSTGRES_PASSWORD:?set it in .env}@postgres/gid
    GID_REDIS_URL: redis://redis:6379/0
  volumes: [data:/data]
  shm_size: 1gb
  # Docker lets Chromium make its sandbox only with this capability. Gid is not root, and cannot gain it.
  cap_add: [SYS_ADMIN]
  security_opt: ["no-new-privileges:true"]

services:
  site:
    <<: *gid
    command: up
    ports: ["127.0.0.1:8000:8000"]
    depends_on:
      postgres: {condition: service_healthy}
      redis: {condition: service_healthy}
    healthcheck:
      test: [CMD, python, -c, "import socket; socket.create_connection(('127.0.0.1', 8000))"]
      interval: 10s
      start_period: 2m

  workers:
    <<: *gid
    command: manage work scheduled runs
    depends_on:
      site: {condition: service_healthy}  # it makes the tables and the secret key

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: gid
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    volumes: [postgres:/var/lib/postgresql/data]
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, gid]
      interval: 3s
      start_period: 1m

  redis:
    image: redis:7
    restart: unless-stopped
    command: [redis-server, --save, ""]  # the database holds the truth
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 3s

volumes:
  data:
  postgres:
