# docs/operators/guide.md walks through an install. `image.registry` and `storage.blobs` must be set.

image:
  # Where you pushed the two images of deploy/Dockerfile, such as registry.example.org/arena.
  registry: ""
  services: leitai
  bots: leitai-bots
  # Used only with `engines`.
  engines: leitai-engines
  # By default, the chart's appVersion.
  tag: ""
  pullPolicy: IfNotPresent
  # Names of Secrets. The bots' namespace needs its own copies.
  pullSecrets: []

# A Secret that you make. It has the keys token, door-key, database, admin-password,
# publisher.key, referee.key and trusted-publishers.txt. It may have aws-access-key-id,
# aws-secret-access-key, database-ca.crt and oidc-client-secret. Each container is given only those
# that it uses.
secretName: leitai

storage:
  # s3://BUCKET/PREFIX. The database's URL holds a password, so it is in the Secret.
  blobs: ""
  region: us-east-1
  # For another S3 server than Amazon's, such as https://s3.example.org:9000.
  endpoint: ""
  # On the registry's and the ladder's service accounts, for a cloud role in place of S3 keys.
  serviceAccountAnnotations: {}

tls:
  # Turns on TLS between services. The Secret has tls.crt, tls.key and ca.crt, and the certificate
  # names *.NAMESPACE.svc and localhost.
  secretName: ""

# Sign-in through an OpenID Connect provider. The client's secret is the Secret's key
# oidc-client-secret. Register https://INGRESS_HOST/sign-in/oidc/callback with the provider.
oidc:
  # Such as https://accounts.google.com. Without one, there are only passwords.
  issuer: ""
  clientId: ""
  # If there are any, a person needs a verified address at one of them.
  domains: []
  # The provider's name on the sign-in button.
  label: ""

# Games on outside engines, which are published, and which the cartridge hosts may run. The image
# `image.engines` must have them: see docs/operators/outside-engines.md.
engines: []

# How long a pod that is told to stop may take to finish its matches. What is still running then
# is played again.
drainSeconds: 600
# How long a new pod is ready before an old one is stopped: longer than your DNS keeps an answer.
minReadySeconds: 35
# json or text.
logFormat: json

# Each takes replicas, resources, nodeSelector, tolerations, priorityClassName, podAnnotations, and
# env, for any further variable of docs/operators/services.md. None has a CPU limit: throttling makes ticks late.
services:
  registry:
    replicas: 2
    resources:
      requests: {cpu: 100m, memory: 256Mi}
      limits: {memory: 2Gi}
  cartridge-host:
    # With autoscaling, this is the fewest.
    replicas: 2
    resources:
      requests: {cpu: "1", memory: 512Mi}
      limits: {memory: 2Gi}
    # It needs the cluster's metrics server.
    autoscaling:
      enabled: true
      maxReplicas: 10
      # Of the CPU that it requests.
      cpuPercent: 60
  referee:
    replicas: 2
    # One cannot use more than a core.
    resources:
      requests: {cpu: "1", memory: 512Mi}
      limits: {memory: 2Gi}
  ladder:
    replicas: 2
    resources:
      requests: {cpu: 250m, memory: 512Mi}
      limits: {memory: 4Gi}
  runner:
    replicas: 2
    # Metered bots run in the runner's own container, and the limit leaves room for them. If you run
    # metered seasons, raise the requests too, as in `metered.resources`.
    resources:
      requests: {cpu: 100m, memory: 512Mi, ephemeral-storage: 3Gi}
      limits: {memory: 12Gi}
    # Such as gvisor. Without one, metered bots share their node's kernel.
    runtimeClassName: ""
    # It needs an adapter that offers leitai_ladder_queue_age_seconds as an external metric.
    autoscaling:
      enabled: true
      maxReplicas: 10
      queueAgeSeconds: 60
  web:
    replicas: 2
    resources:
      requests: {cpu: 100m, memory: 256Mi}
      limits: {memory: 4Gi}
  door:
    replicas: 2
    resources:
      requests: {cpu: 100m, memory: 128Mi}
      limits: {memory: 512Mi}

# It takes nodeSelector, tolerations, priorityClassName and podAnnotations too.
migration:
  resources:
    requests: {cpu: 100m, memory: 256Mi}
    limits: {memory: 1Gi}

metered:
  # Runners take only the work of metered seasons, and the first seasons are metered. The chart then
  # makes nothing for bots' pods, and uses neither `bots` nor `image.bots`. The next two values apply
  # only with this one.
  only: false
  # How many bots each runner runs at once.
  jobs: 4
  # A runner's, in place of services.runner.resources. Allow a core for each job. At most, a runner
  # uses 1 GiB, 2 GiB to compile a module, and the season's memory_mib plus 100 MiB for each bot.
  resources:
    requests: {cpu: "4", memory: 8Gi, ephemeral-storage: 7Gi}
    limits: {memory: 12Gi}

# The pods of bots that are on the wall clock.
bots:
  # Runners may make any pod here, so it must hold nothing else. By default, NAMESPACE-bots.
  namespace: ""
  # If you make it yourself, label it pod-security.kubernetes.io/enforce=restricted.
  createNamespace: true
  # Each takes a core. The quota follows from it, so keep it at least the largest board's seats.
  podsPerRunner: 8
  # Such as gvisor. Without one, bots share their node's kernel.
  runtimeClassName: ""
  priorityClassName: ""
  nodeSelector: {}
  tolerations: []
  # Yours are added to these two, which keep a node autoscaler from evicting a bot in mid-match.
  podAnnotations:
    karpenter.sh/do-not-disrupt: "true"
    cluster-autoscaler.kubernetes.io/safe-to-evict: "false"
  # A ResourceQuota's `hard`. Unless it is set here, `pods` is twice what all runners may have,
  # which leaves room for those that are draining.
  quota: {}

# How visitors and remote bots come in: by a Gateway if gateway.name is set, or else by Ingresses.
# Either controller needs settings of its own: see "The ingress" in docs/operators/kubernetes.md.
ingress:
  # Such as ladder.example.org. Without one there is no ingress. Visitors use HTTPS.
  host: ""
  # A Gateway of yours, to which the chart attaches an HTTPRoute.
  gateway:
    name: ""
    # By default, the release's.
    namespace: ""
    # The name of its HTTPS listener, which holds the certificate.
    sectionName: ""
    # The HTTPRoute's.
    annotations: {}
    # 0s is no limit, since a seat is one request for a whole match. Set this to null for a
    # controller that refuses routes with timeouts.
    timeouts: {request: 0s}
  # For Ingresses: their class, and their certificate. Without one, the controller's default is used.
  className: ""
  tlsSecretName: ""
  # Whose X-Forwarded-For is believed. Narrow it to the controller's addresses if visitors have
  # private addresses too.
  proxies: [10.0.0.0/8, 172.16.0.0/12, 192.168.0.0/16]
  # Each route has a Service of its own and, with no Gateway, an Ingress, since controllers take the
  # protocol from annotations. These are for ingress-nginx and Traefik.
  routes:
    site:
      annotations:
        nginx.ingress.kubernetes.io/proxy-body-size: 260m
        # An address here may hold a code that sets a password, and a WebSocket's holds a ticket.
        nginx.ingress.kubernetes.io/enable-access-log: "false"
    grpc:
      annotations:
        nginx.ingress.kubernetes.io/backend-protocol: GRPC
        nginx.ingress.kubernetes.io/proxy-body-size: "0"
        nginx.ingress.kubernetes.io/proxy-read-timeout: "3600"
        nginx.ingress.kubernetes.io/proxy-send-timeout: "3600"
      serviceAnnotations:
        traefik.ingress.kubernetes.io/service.serversscheme: h2c
    websocket:
      annotations:
        nginx.ingress.kubernetes.io/enable-access-log: "false"
        nginx.ingress.kubernetes.io/proxy-read-timeout: "3600"
        nginx.ingress.kubernetes.io/proxy-send-timeout: "3600"

# The chart knows who calls whom among its own pods. These are the ends that it cannot know. Each
# has a NetworkPolicy's `peers`; with none, any address will do, so narrow those that you can.
networkPolicy:
  # Who may reach the site and the door: your Gateway's proxies, or your ingress controller.
  visitors:
    peers: []
  # Who may read /metrics.
  prometheus:
    peers:
      - namespaceSelector:
          matchLabels: {kubernetes.io/metadata.name: monitoring}
  dns:
    peers:
      - namespaceSelector:
          matchLabels: {kubernetes.io/metadata.name: kube-system}
        podSelector:
          matchLabels: {k8s-app: kube-dns}
    ports: [53]
  database:
    peers: []
    ports: [5432]
  s3:
    peers: []
    # By default, that of storage.endpoint, or 443.
    ports: []
  # The OpenID Connect provider, for the site. Its endpoints may be on other hosts than its issuer.
  oidc:
    peers: []
    # By default, that of oidc.issuer, or 443.
    ports: []
  # Kubernetes' own, for the runners.
  apiServer:
    peers: []
    ports: [443, 6443]

monitoring:
  # These two need the Prometheus Operator.
  serviceMonitor: false
  prometheusRule: false
  # Those by which your Prometheus selects them.
  labels: {}
  # A ConfigMap, for Grafana's sidecar.
  dashboard: false
  dashboardLabels: {grafana_dashboard: "1"}
