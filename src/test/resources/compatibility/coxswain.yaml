# Every key of the first release. Later releases must read this file as it is.
namespace: ""
lease-namespace: ""
kinds: TFJob,TrainingJob
cluster-domain: cluster.local
gang-scheduler-name: volcano
writes-in-flight: 32
shutdown-timeout: 10s
http:
  host: 127.0.0.1
  port: 9090
  auth: auto
cluster: false
bus:
  name: coxswain
  host: 127.0.0.1
  port: 0
  membership-port: 5701
  members: 127.0.0.1:5701
  tls-dir: ""
  tls-secret: ""
bridge:
  host: 127.0.0.1
  port: "off"
  tls-dir: ""
log:
  format: json
  level: info
defaults:
  recovery: replica
  on-disruption: replace
  retry-exit-codes: 1,42-44
  fatal-exit-codes: none
  lost-node-timeout: 5m
  start-timeout: never
  stall-timeout: 1h30m
  start-order: none
  service: per-replica
namespaces:
  research:
    recovery: gang
gc:
  clean-pod-policy: Running
  ttl-after-success: 1d
  ttl-after-failure: 7d
  max-ttl: 30d
  max-finished-per-namespace: 500
pytorch:
  init-container-image: alpine:3.10
  init-container-max-tries: 100
  init-container-template-file: ""
trainingjob:
  image: paddlepaddle/paddlecloud-job
  etcd-image: m3ngyang/etcd:v3.2.1
  image-pull-policy: default
  max-load: 0.97
