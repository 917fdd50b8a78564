image:
  # A released chart names the repository and the digest of the image that was built with it.
  repository: coxswain
  # Empty means the chart's appVersion. Setting a tag turns the digest off.
  tag: ""
  digest: ""
  pullPolicy: IfNotPresent
  # The names of Secrets with credentials for the registry.
  pullSecrets: []

# All replicas are active, and they share the jobs.
replicas: 2

# Set no CPU limit: a throttled replica renews its Lease late, and loses its jobs.
resources:
  requests:
    cpu: 200m
    memory: 512Mi
  limits:
    memory: 1Gi

priorityClassName: ""
nodeSelector: {}
tolerations: []
affinity: {}
podAnnotations: {}
extraEnv: []
extraVolumes: []
extraVolumeMounts: []

# The operator's configuration file, with nested keys. conf/coxswain.yaml lists them. A change rolls the replicas.
# Quote "off", and every selector. To select everything, write [] and not "".
config:
  http:
    host: 0.0.0.0
    port: 8080
  log:
    format: json

# The CRDs to install and upgrade. Neither false nor an uninstall deletes one that exists.
crds:
  tfjob: true
  pytorchjob: true
  paddlejob: true
  xgboostjob: true
  jaxjob: true
  trainingjob: true
  failurelog: true
  # Coxswain serves these two once their CRDs are its own. Stop MPI Operator or Kubeflow Trainer first: see docs/migration.md.
  mpijob: false
  trainjob: false

# HTTPS for the API and the page, on port 8443.
tls:
  enabled: true
  # A Secret of your own with tls.crt and tls.key. Empty means that the operator generates a certificate.
  existingSecret: ""
  # Host names that a generated certificate covers, besides the Service's.
  extraNames: []

# The clustered event bus. Hazelcast authenticates nobody, so use it only where NetworkPolicies are enforced.
bus:
  enabled: false
  # A Secret of your own with ca.crt, tls.crt and tls.key. Empty means that the operator generates a key.
  existingSecret: ""

# Where jobs are recorded. Choose one of the two, or neither. The retention is set under config.history.
history:
  # A file on a volume. It needs replicas: 1, and an upgrade stops the old pod before it starts the new one.
  volume:
    enabled: false
    # Leave twice config.history.max-size, which is 4Gi by default.
    size: 10Gi
    # Empty means the cluster's default class. It must be block storage, not NFS.
    storageClassName: ""
    # A PersistentVolumeClaim of your own. Empty means that the chart makes one, which an uninstall keeps.
    existingClaim: ""
  postgresql:
    # A Secret with the URL postgresql://USER:PASSWORD@HOST/DATABASE under this key.
    existingSecret: ""
    key: uri

# An Ingress for the API and the page. While tls.enabled is true, tell its controller that the backend speaks HTTPS.
ingress:
  enabled: false
  host: ""
  className: ""
  annotations: {}
  # The Secret with the certificate that the controller shows to clients.
  tlsSecret: ""

# A ServiceMonitor for the Prometheus Operator. It replaces the pods' prometheus.io annotations.
serviceMonitor:
  enabled: false
  interval: 30s
  labels: {}

# The alert rules, as a PrometheusRule.
alerts:
  enabled: false
  labels: {}

# The Grafana dashboard, as a ConfigMap with the labels that Grafana's sidecar looks for.
dashboard:
  enabled: false
  labels:
    grafana_dashboard: "1"
