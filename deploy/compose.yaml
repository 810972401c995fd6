# A whole ladder on one machine. docs/operators/guide.md says how to start it.
name: leitai

x-variables:
  - &listener
    LEITAI_BIND: 0.0.0.0
    LEITAI_METRICS_PORT: "7499"
    LEITAI_TOKEN: &token ${TOKEN:?put a long random TOKEN in deploy/.env}
  - &database
    LEITAI_DATABASE: postgresql://leitai@postgres/leitai
    PGPASSWORD: &password ${STORAGE_PASSWORD:?put a long random STORAGE_PASSWORD in deploy/.env}
  - &s3-keys
    AWS_ACCESS_KEY_ID: leitai
    AWS_SECRET_ACCESS_KEY: *password
  - &storage
    <<: [*database, *s3-keys]
    LEITAI_MIGRATE: "false"
    LEITAI_BLOBS: s3://leitai/ladder
    AWS_ENDPOINT_URL: http://s3:8333
    AWS_REGION: us-east-1

x-step: &step
  build: {context: .., dockerfile: deploy/Dockerfile, target: services}
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: [no-new-privileges:true]
  mem_limit: 2g

x-service: &service
  <<: *step
  restart: unless-stopped
  # Long enough for the drain.
  stop_grace_period: 630s
  healthcheck:
    # One string for the shell, since Podman splits a list's items at their spaces.
    test: python -c "import urllib.request as r; r.urlopen('http://127.0.0.1:7499/readyz')"
    interval: 10s
    start_period: 2m

x-conditions:
  - &healthy {condition: service_healthy}
  - &done {condition: service_completed_successfully}

services:
  postgres:
    image: postgres:18
    restart: unless-stopped
    environment: {POSTGRES_USER: leitai, POSTGRES_PASSWORD: *password}
    volumes: [postgres:/var/lib/postgresql]
    networks: [storage]
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, leitai]
      interval: 5s
      start_period: 1m

  s3:
    image: chrislusf/seaweedfs:4.09
    restart: unless-stopped
    entrypoint: [weed]
    # Its master, filer and volumes ask for no keys, so they stay inside the container.
    command: >-
      server -dir=/data -ip=127.0.0.1 -ip.bind=127.0.0.1 -master.peers=none -master.telemetry=false
      -master.volumeSizeLimitMB=1000 -volume.max=0 -s3 -s3.ip.bind=0.0.0.0 -s3.port.iceberg=0
    environment: *s3-keys
    volumes: [s3:/data]
    networks: [storage]
    healthcheck:
      # The first check makes the bucket.
      test: >-
        echo s3.bucket.list | weed shell -master=127.0.0.1:9333 | grep -q leitai
        || { echo s3.bucket.create -name leitai | weed shell -master=127.0.0.1:9333; false; }
      interval: 10s
      start_period: 1m

  migrate:
    <<: *step
    command: admin migrate
    environment: *database
    networks: [storage]
    tmpfs: [/tmp, /var/lib/leitai]
    depends_on: {postgres: *healthy}

  registry:
    <<: *service
    command: serve registry
    environment:
      <<: [*listener, *storage]
    volumes: [keys:/var/lib/leitai]
    networks: [default, storage]
    depends_on: {migrate: *done, s3: *healthy}

  # The first time, it also makes the publisher's key, and trusts it.
  publish:
    <<: *step
    command: cartridge publish --bundled
    environment: {LEITAI_TOKEN: *token, LEITAI_REGISTRY: registry:7410}
    volumes: [keys:/var/lib/leitai]
    depends_on: {registry: *healthy}

  cartridge-host:
    <<: *service
    command: serve cartridge-host
    environment:
      <<: *listener
      LEITAI_REGISTRY: registry:7410
    volumes: [keys:/var/lib/leitai]
    depends_on: {registry: *healthy}

  referee:
    <<: *service
    command: serve referee
    environment:
      <<: *listener
      LEITAI_REGISTRY: registry:7410
      LEITAI_CARTRIDGE_HOST: cartridge-host:7420
      LEITAI_BOT_BIND: 0.0.0.0
      LEITAI_BOT_PORT: "7432"
      LEITAI_BOT_ADDRESS: referee:7432
    volumes: [keys:/var/lib/leitai]
    depends_on: {cartridge-host: *healthy}

  ladder:
    <<: *service
    command: serve ladder
    environment:
      <<: [*listener, *storage]
      LEITAI_REGISTRY: registry:7410
      LEITAI_CARTRIDGE_HOST: cartridge-host:7420
    volumes: [keys:/var/lib/leitai]
    networks: [default, storage]
    depends_on: {publish: *done, cartridge-host: *healthy}

  web:
    <<: *service
    command: serve web
    environment:
      <<: *listener
      LEITAI_METRICS_BIND: 0.0.0.0
      LEITAI_LADDER: ladder:7450
      LEITAI_REGISTRY: registry:7410
    ports: ["127.0.0.1:7400:7400"]
    depends_on: {ladder: *healthy}

  runner:
    <<: *service
    build: {context: .., dockerfile: deploy/Dockerfile, target: bots}
    command: serve runner
    environment:
      LEITAI_BIND: 0.0.0.0
      LEITAI_PORT: "7499"
      LEITAI_TOKEN: *token
      LEITAI_LADDER: ladder:7450
      LEITAI_REFEREE: referee:7430
      LEITAI_REGISTRY: registry:7410
    volumes: [runner:/var/lib/leitai]
    # Docker's defaults forbid the namespaces that bots' sandboxes are made of.
    # compose.metered.yaml does without sandboxes, and keeps the defaults.
    security_opt:
      - no-new-privileges:true
      - seccomp=unconfined
      - systempaths=unconfined
      # Ubuntu 24.04 denies them even to `unconfined`: name Leitai's profile there.
      - apparmor=${APPARMOR_PROFILE:-unconfined}
    # It holds its bots, and how many those are depends on the machine's cores. 0 is no limit.
    mem_limit: ${RUNNER_MEMORY:-0}
    init: true
    depends_on: {ladder: *healthy, referee: *healthy}

  prometheus:
    image: prom/prometheus:v3.5.0
    restart: unless-stopped
    volumes:
      - ./prometheus.yaml:/etc/prometheus/prometheus.yml:ro
      - ./helm/leitai/monitoring/alerts.yaml:/etc/prometheus/alerts.yaml:ro
      - prometheus:/prometheus
    ports: ["127.0.0.1:9090:9090"]

networks:
  storage: {internal: true}

volumes:
  keys:
  postgres:
  prometheus:
  runner:
  s3:
