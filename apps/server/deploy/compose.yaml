name: evenkeel

x-dispatcher: &dispatcher
  build: { context: ../../.., dockerfile: apps/server/deploy/Dockerfile, target: server }
  command: [serve]
  init: true
  restart: unless-stopped
  environment:
    EVENKEEL_DATABASE_URL: postgres://evenkeel:${POSTGRES_PASSWORD:?see README.md}@postgres/evenkeel
    EVENKEEL_REDIS_URL: redis://redis:6379
    EVENKEEL_CONFIG: /etc/evenkeel/evenkeel.jsonc
    ADMIN_TOKEN: ${ADMIN_TOKEN:?see README.md}
    CLIENT_TOKEN: ${CLIENT_TOKEN:?see README.md}
    WORKER_TOKEN: ${WORKER_TOKEN:?see README.md}
    # A container sees only the variables that are named here. One with no value comes from .env or the shell.
    EVENKEEL_SCHEMA:
    EVENKEEL_POOL_SIZE:
    EVENKEEL_MIGRATE:
    EVENKEEL_NO_MIGRATE:
    EVENKEEL_LEASE:
    EVENKEEL_METER:
    EVENKEEL_JOBS:
    EVENKEEL_ON_DEMAND:
    EVENKEEL_PREEMPT_AFTER:
    EVENKEEL_POLL_INTERVAL:
    EVENKEEL_REDIS_PREFIX:
    EVENKEEL_REDIS_SINK:
    EVENKEEL_NO_REDIS_SINK:
    EVENKEEL_PUBLIC_METRICS:
    EVENKEEL_LOG_LEVEL:
    EVENKEEL_LOG_FORMAT:
  volumes: ["./evenkeel.jsonc:/etc/evenkeel/evenkeel.jsonc:ro"]
  # One name for both replicas, so a worker that loses one finds the other.
  networks:
    default: { aliases: [dispatcher] }
  depends_on:
    postgres: { condition: service_healthy }
    redis: { condition: service_healthy }
  healthcheck:
    test: [CMD, node, -e, "fetch('http://127.0.0.1:7071/readyz').then((r) => process.exit(r.ok ? 0 : 1))"]
    interval: 5s
    start_period: 30s

x-worker: &worker
  build: { context: ../../.., dockerfile: apps/server/deploy/Dockerfile, target: example-worker }
  init: true
  restart: unless-stopped
  environment:
    EVENKEEL_URL: grpc://dispatcher:7070
    EVENKEEL_TOKEN: ${WORKER_TOKEN:?see README.md}
    EVENKEEL_PROBE_PORT: "7072"
    EVENKEEL_GRACE: 30s
    EVENKEEL_QUEUES:
    EVENKEEL_QUEUE_WEIGHTS:
    EVENKEEL_SLOTS:
    EVENKEEL_PREFETCH:
    EVENKEEL_ISOLATION:
    EVENKEEL_MEMORY_SM:
    EVENKEEL_MEMORY_MD:
    EVENKEEL_MEMORY_LG:
    EVENKEEL_CONNECT_TIMEOUT:
    EVENKEEL_KILL_AFTER:
    EVENKEEL_WATCH:
    EVENKEEL_LOG_LEVEL:
    EVENKEEL_LOG_FORMAT:
  # Longer than the grace, so that unfinished jobs are handed back before SIGKILL.
  stop_grace_period: 45s
  depends_on:
    dispatcher-1: { condition: service_healthy }
  healthcheck:
    test: [CMD, node, -e, "fetch('http://127.0.0.1:7072/readyz').then((r) => process.exit(r.ok ? 0 : 1))"]
    interval: 5s
    start_period: 30s

services:
  postgres:
    image: postgres:18
    restart: unless-stopped
    environment:
      POSTGRES_USER: evenkeel
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?see README.md}
    volumes: ["postgres:/var/lib/postgresql"]
    healthcheck:
      # Over TCP: while the image sets up a new database, it answers on its socket alone.
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, evenkeel]
      interval: 2s
      retries: 30

  redis:
    image: redis:7
    command: [redis-server, --appendonly, "yes"]
    restart: unless-stopped
    volumes: ["redis:/data"]
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 2s
      retries: 30

  dispatcher-1:
    <<: *dispatcher
    ports: ["127.0.0.1:7070:7070", "127.0.0.1:7071:7071"]

  dispatcher-2:
    <<: *dispatcher
    ports: ["127.0.0.1:7080:7070", "127.0.0.1:7081:7071"]

  # Each limit is the size's own plus 512 MiB for the supervising process.
  worker-sm:
    <<: *worker
    command: [worker, src/handlers.ts, --size, sm]
    mem_limit: 3584m
    scale: 2

  worker-md:
    <<: *worker
    command: [worker, src/handlers.ts, --size, md]
    mem_limit: 6656m

  worker-lg:
    <<: *worker
    command: [worker, src/handlers.ts, --size, lg]
    mem_limit: 12800m

volumes:
  postgres:
  redis:
