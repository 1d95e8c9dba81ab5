# A team's server. docs/administration.md has the steps; settings are read from .env beside this file.
name: sensift

x-sensift: &sensift
  build: .
  init: true
  restart: unless-stopped
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  depends_on:
    db:
      condition: service_healthy
  environment:
    SENSIFT_DATABASE_URL: postgresql://sensift@db:5432/sensift
    PGPASSWORD: &password ${POSTGRES_PASSWORD:?Put a long random POSTGRES_PASSWORD in .env}
    SENSIFT_JOBS: worker
    SENSIFT_PUBLIC_URL: ${SENSIFT_PUBLIC_URL:-}
    SENSIFT_DASK_ADDRESS: ${SENSIFT_DASK_ADDRESS:-}
    # A proxy on the host arrives from Docker's bridge. Its X-Forwarded-For is used to throttle logins.
    FORWARDED_ALLOW_IPS: ${FORWARDED_ALLOW_IPS:-172.16.0.0/12}
  volumes:
    - data:/data

services:
  app:
    <<: *sensift
    command: [serve, --host, 0.0.0.0, --port, "8000"]
    ports:
      - ${SENSIFT_LISTEN:-127.0.0.1:8000}:8000
    healthcheck:
      test: [CMD, python, -c, "import http.client as h; c = h.HTTPConnection('127.0.0.1:8000'); c.request('GET', '/health'); exit(c.getresponse().status != 200)"]
      interval: 15s
      timeout: 10s
      start_period: 3m

  worker:
    <<: *sensift
    command: [worker]
    healthcheck:
      test: [CMD, sensift, jobs, --json]
      interval: 1m
      timeout: 30s
      start_period: 1m

  db:
    image: postgres:17
    restart: unless-stopped
    shm_size: 256mb
    environment:
      POSTGRES_USER: sensift
      POSTGRES_DB: sensift
      POSTGRES_PASSWORD: *password
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --port, "5432", --username, sensift]
      interval: 5s
      start_period: 1m

volumes:
  data:
  database:
