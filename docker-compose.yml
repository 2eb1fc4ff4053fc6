# kpsite for an institution. See docs/deployment.md.
name: kpsite

x-kpsite: &kpsite
  build: .
  init: true
  restart: unless-stopped
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  environment:
    KPSITE_HOME: /data
    DATABASE_URL_FILE: /secrets/database_url
    CELERY_BROKER_URL_FILE: /secrets/broker_url
    KPSITE_PUBLIC_URL: ${KPSITE_PUBLIC_URL:-}
    KPSITE_PROXIES: ${KPSITE_PROXIES:-}
    KPSITE_WEB_PROCESSES: ${KPSITE_WEB_PROCESSES:-}
    KPSITE_WORKER_PROCESSES: ${KPSITE_WORKER_PROCESSES:-1}
    KPSITE_JOB_SILENCE_SECONDS: ${KPSITE_JOB_SILENCE_SECONDS:-}
    KPSITE_JOB_BATCH_SECONDS: ${KPSITE_JOB_BATCH_SECONDS:-}
    KPSITE_ENCODER: ${KPSITE_ENCODER:-}
  volumes:
    - data:/data
    - secrets:/secrets:ro
  depends_on:
    migrate: {condition: service_completed_successfully}
    broker: {condition: service_healthy}

services:
  # Makes the passwords on the first start, and keeps them.
  passwords:
    build: .
    command:
      - sh
      - -euc
      - |
        cd /secrets
        for name in database broker; do
          test -s $$name || python -c 'import secrets; print(secrets.token_hex(24))' > $$name
        done
        echo "postgresql://kpsite:$$(cat database)@database:5432/kpsite" > database_url
        echo "redis://:$$(cat broker)@broker:6379/0" > broker_url
    volumes:
      - secrets:/secrets

  database:
    image: postgres:17
    restart: unless-stopped
    shm_size: 1gb
    command: >-
      postgres -c max_connections=200 -c shared_buffers=512MB -c random_page_cost=1.1 -c jit=off
      -c default_toast_compression=lz4
    environment:
      POSTGRES_USER: kpsite
      POSTGRES_PASSWORD_FILE: /secrets/database
    volumes:
      - database:/var/lib/postgresql/data
      - secrets:/secrets:ro
    depends_on:
      passwords: {condition: service_completed_successfully}
    healthcheck:
      # Over TCP, since the server that sets the database up listens only on a socket.
      test: [CMD, pg_isready, --quiet, --host=127.0.0.1, --username=kpsite]
      interval: 5s
      start_period: 2m

  # It only wakes workers, so it needs to keep nothing.
  broker:
    image: redis:7.2
    restart: unless-stopped
    user: redis
    command: [sh, -c, 'exec redis-server --port 6379 --save "" --requirepass "$$(cat /secrets/broker)"']
    volumes:
      - secrets:/secrets:ro
    depends_on:
      passwords: {condition: service_completed_successfully}
    healthcheck:
      test: [CMD-SHELL, 'REDISCLI_AUTH="$$(cat /secrets/broker)" redis-cli -p 6379 ping | grep -q PONG']
      interval: 5s

  migrate:
    <<: *kpsite
    restart: "no"
    command: kpsite manage migrate
    depends_on:
      database: {condition: service_healthy}

  web:
    <<: *kpsite
    command: gunicorn --config python:kpsite.gunicorn --bind 0.0.0.0:8000
    ports:
      # Only this machine, and so its proxy, can reach the site.
      - ${KPSITE_LISTEN:-127.0.0.1}:${KPSITE_PORT:-8000}:8000
    healthcheck:
      test: [CMD, python, -c, "import http.client as h; c = h.HTTPConnection('127.0.0.1:8000'); c.request('GET', '/healthz'); exit(c.getresponse().status != 200)"]
      interval: 10s
      start_period: 1m

  worker:
    <<: *kpsite
    command: kpsite worker
    # When cores are scarce, pages come first.
    cpu_shares: 128
    healthcheck:
      test: [CMD, kpsite, worker, --check]
      interval: 1m
      start_period: 1m

volumes:
  data:
  database:
  secrets:
