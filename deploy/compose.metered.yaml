# Applied over compose.yaml: a ladder for metered seasons only, under Docker's default seccomp and
# AppArmor profiles. It needs Compose 2.24.4 or later, for `!override`.
services:
  ladder:
    environment: {LEITAI_METERED_ONLY: "true"}
    networks: [default, storage, runner]

  referee:
    networks: [default, runner]

  registry:
    networks: [default, storage, runner]

  prometheus:
    networks: [default, runner]

  runner:
    # No bot is built, so it needs no toolchains.
    build: {target: services}
    environment:
      LEITAI_METERED_ONLY: "true"
      # By default, a bot for each CPU.
      LEITAI_JOBS: ${JOBS:-}
    security_opt: !override [no-new-privileges:true]
    networks: [runner]

networks:
  # Bots run in the runner's container, so it has no route to the internet.
  runner: {internal: true}
