# Every key, with its default. Copy what you want to change into a file and pass it with --config.
# A variable overrides the file, and a flag overrides both: for http.port they are
# COXSWAIN_HTTP_PORT and --http-port. Durations read like 90s, 10m, 1h30m, 7d or never.

# The one namespace to serve. Empty means all. KUBEFLOW_NAMESPACE sets it too.
namespace: ""
# Serves only the namespaces whose labels match this selector, such as team=ml. Empty means any.
namespace-selector: ""
# The namespace of the replicas' Leases. Empty means the served namespace, or default if all are served.
lease-namespace: ""
# The kinds to serve once their CRDs are installed, such as TFJob,PyTorchJob; or all. MPIJob and TrainJob are served
# only where their CRDs are Coxswain's, unless they are named, as in all,MPIJob.
kinds: all
# The domain after .svc in replicas' addresses, such as cluster.local. CUSTOM_CLUSTER_DOMAIN sets it too.
cluster-domain: ""
# Gives each job a PodGroup: volcano, or the name of a scheduler-plugins scheduler. Empty means none.
gang-scheduler-name: ""
# The maximum number of requests in flight for all jobs. It is halved when the API server throttles them.
writes-in-flight: 64
# How long a stopping operator waits for the answers to its last writes.
shutdown-timeout: 10s

http:
  # The address to listen on.
  host: 127.0.0.1
  # The port for plain HTTP: a number, 0 for any free port, or off. Other hosts get only probes and metrics.
  port: "off"
  # With auto, callers need a Kubernetes token unless the host is loopback. With token, they always do.
  auth: auto
  # If true, other hosts get the API and the page over plain HTTP, which a proxy or a mesh must protect.
  behind-proxy: false
  # The port for HTTPS: a number, 0 for any free port, or off.
  tls-port: "off"
  # A directory with tls.crt and tls.key, read again when they change. Empty means a generated certificate.
  tls-dir: ""
  # NAMESPACE/NAME of a Secret with tls.crt and tls.key, instead of tls-dir. The operator fills an empty Secret.
  tls-secret: ""
  # Host names and addresses that a generated certificate is valid for, besides http.host and loopback.
  tls-names: ""

# Joins the clustered event bus: true or false. Replicas share jobs with or without it.
cluster: false

bus:
  # The name of the bus's cluster. Members join only if their names match.
  name: coxswain
  # The address at which other members reach this one. Any address but loopback needs TLS.
  host: 127.0.0.1
  # The port for the bus's messages, or 0 for any free port.
  port: 0
  # The port at which Hazelcast keeps the list of members.
  membership-port: 5701
  # Where to look for members: hosts with or without a port. Every address of a host name is tried.
  members: 127.0.0.1:5701
  # A directory with ca.crt, tls.crt and tls.key, for mutual TLS on the bus.
  tls-dir: ""
  # NAMESPACE/NAME of a Secret with ca.crt, tls.crt and tls.key, instead of tls-dir. The operator fills an empty Secret.
  tls-secret: ""

bridge:
  # The address at which the TCP event-bus bridge listens. Any address but loopback needs TLS.
  host: 127.0.0.1
  # The bridge's port: a number, 0 for any free port, or off.
  port: "off"
  # A directory with tls.crt and tls.key, and the ca.crt that signs clients' certificates.
  tls-dir: ""

history:
  # Where jobs are recorded: the path of a file, for one replica, or postgresql://USER:PASSWORD@HOST/DATABASE; or off.
  url: "off"
  # How long a job stays in the history after it has been deleted from the cluster.
  max-age: 365d
  # The most that the records may take, or unlimited. Beyond it, the jobs that were deleted first are pruned.
  max-size: 4Gi
  # How long the GC waits for a job that is due to be recorded, before it deletes the job anyway.
  gc-wait: 1h

log:
  # The log's format: text, or json for one object on each line.
  format: text
  # The lowest level that is logged: error, warn, info or debug.
  level: info

# The settings of jobs that have no coxswain.io/ annotation of the same name.
defaults:
  # gang restarts all replicas together, replica replaces one pod at a time, and auto does what the job needs.
  recovery: auto
  # How a gang restarts: with new-pods, or in-place, which keeps its pods and their nodes.
  restart: new-pods
  # How long a peer has between SIGTERM and SIGKILL in a restart. auto is the pod's grace period, or in place 5s if it sets none.
  restart-grace: auto
  # A job's new pods prefer other nodes once this many of its failures have begun on one; or never.
  avoid-node-after: 2
  # How long the remaining replicas may run after those that decide success have succeeded.
  finish-timeout: 10m
  # What an eviction or a lost node does: replace the pod, or fail to count it as the pod's failure.
  on-disruption: replace
  # Exit codes below 128 that are retried under ExitCode, such as 1,42-44.
  retry-exit-codes: none
  # Exit codes of 128 or more that fail the job under ExitCode.
  fatal-exit-codes: none
  # Under ExitCode, retries a failure if a line of its log matches this regular expression.
  retry-on-log: none
  # Never retries a failure if a line of its log matches this regular expression.
  fatal-on-log: none
  # Fails a job that has no backoffLimit once this many restarts in a row have led nowhere.
  max-restarts-without-progress: 6
  # Follows the training step in the logs: none, auto, or a pattern with a group named step.
  progress: none
  # How long a node may be down before its pods are deleted by force; or auto, to do that only when it is safe.
  lost-node-timeout: auto
  # Fails a job unless each replica has run within this time.
  start-timeout: never
  # Restarts a job whose step has not changed for this long or, with no step, whose pods are silent.
  stall-timeout: never
  # Roles that are created one after another, such as PS,Worker.
  start-order: none
  # per-replica creates a Service for each replica, and shared creates one for the whole job.
  service: per-replica

# Defaults for single namespaces, which only this file can set. For example:
#   namespaces:
#     research:
#       recovery: gang
namespaces: {}

gc:
  # For a job that ends and sets no cleanPodPolicy: None, Running, All, or Stop to stop its running pods and keep them.
  clean-pod-policy: Stop
  # How long a job that succeeded is kept, if it sets no ttlSecondsAfterFinished.
  ttl-after-success: never
  # How long a job that failed is kept, if it sets no ttlSecondsAfterFinished.
  ttl-after-failure: never
  # The longest that any finished job is kept, whatever it sets.
  max-ttl: never
  # How many finished jobs with no TTL of their own a namespace keeps, or unlimited. The oldest are deleted first.
  max-finished-per-namespace: unlimited
  # Other kinds that these TTLs and this limit apply to, which only this file can list. For example:
  #   kinds:
  #     jobs: {api-version: batch/v1, resource: jobs, selector: "team=ml", dry-run: true}
  kinds: {}

pytorch:
  # The image of the init container that holds a Worker back until the Master's name resolves.
  init-container-image: alpine:3.23
  # How often that container looks the name up, 2 s apart.
  init-container-max-tries: 100
  # A file with a YAML list of containers that replace that init container. Empty means none.
  init-container-template-file: ""

trainingjob:
  # The image of a TrainingJob that names none.
  image: paddlepaddle/paddlecloud-job
  # The image of the etcd beside a TrainingJob's master.
  etcd-image: gcr.io/etcd-development/etcd:v3.6.5
  # Always, IfNotPresent or Never; or default, which is Always for the master and the trainers.
  image-pull-policy: default
  # The share of the cluster's CPU and memory that elastic TrainingJobs may grow into.
  max-load: 0.97
