# What each service is. The templates make its ports, addresses, secrets and network policy from
# this. With metered.only, templates/_wiring.tpl takes out what is for bots' pods.
#
#   ports    what it listens on; each is open to those who call it
#   calls    the services whose control port it dials, and whose address it is given
#   secrets  variables, and the keys of the Secret that they come from
#   files    keys of the Secret that it reads as files, under /run/leitai
#   stores   it uses PostgreSQL and S3
#   engines  it runs the outside engines that the values name, and so needs their image
#   env      variables with a fixed value
#   own      variables that hold a field of its pod

services:
  registry:
    ports: {control: 7410, metrics: 7411}
    stores: true
    secrets: {LEITAI_TOKEN: token, LEITAI_DATABASE: database}
    files: [trusted-publishers.txt]
    env: {LEITAI_TRUSTED_KEYS: /run/leitai/trusted-publishers.txt}
  cartridge-host:
    ports: {control: 7420, metrics: 7421}
    calls: [registry]
    engines: true
    secrets: {LEITAI_TOKEN: token}
    files: [trusted-publishers.txt]
    env: {LEITAI_TRUSTED_KEYS: /run/leitai/trusted-publishers.txt}
  referee:
    ports: {control: 7430, metrics: 7431, seats: 7432}
    calls: [registry, cartridge-host]
    secrets: {LEITAI_TOKEN: token, LEITAI_DOOR_KEY: door-key}
    files: [referee.key]
    env: {LEITAI_KEY: /run/leitai/referee.key}
    # Bots are told this address, so each reaches the referee that holds its match.
    own: {LEITAI_BOT_BIND: status.podIP}
  ladder:
    ports: {control: 7450, metrics: 7451}
    calls: [registry, cartridge-host]
    stores: true
    secrets:
      {LEITAI_TOKEN: token, LEITAI_DATABASE: database, LEITAI_ADMIN_PASSWORD: admin-password}
  runner:
    ports: {metrics: 7460, admission: 7461}
    calls: [ladder, referee, registry]
    secrets: {LEITAI_TOKEN: token}
    env: {LEITAI_POD_TEMPLATE: /run/leitai/pod.yaml}
    own: {LEITAI_BIND: status.podIP, LEITAI_NAME: metadata.name}
  web:
    ports: {site: 7400, metrics: 7401}
    calls: [ladder, registry]
    secrets: {LEITAI_TOKEN: token}
    env: {LEITAI_METRICS_BIND: 0.0.0.0}
  door:
    ports: {grpc: 7440, websocket: 7441, metrics: 7442}
    secrets: {LEITAI_DOOR_KEY: door-key}

# The commands that run once.
steps:
  migrate:
    args: [admin, migrate]
    secrets: {LEITAI_DATABASE: database}
  publish:
    args: [cartridge, publish, --bundled, --key, /run/leitai/publisher.key]
    calls: [registry]
    engines: true
    secrets: {LEITAI_TOKEN: token}
    files: [publisher.key]

# What the ingress carries. Each is named as its service's port is.
routes:
  site: {service: web, path: /, protocol: http}
  grpc: {service: door, path: /leitai.v1.SeatService, protocol: kubernetes.io/h2c}
  websocket: {service: door, path: /seat, protocol: kubernetes.io/ws}

# Bots' pods, by the component that the runner labels them with, and the one port that each may dial.
bots:
  port: 7470
  seats:
    bot-match: {service: referee, port: seats}
    bot-admit: {service: runner, port: admission}
