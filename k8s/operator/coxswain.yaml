# Any key of conf/coxswain.yaml may go here. bus.host and bus.tls-secret come from the Deployment.
http:
  host: 0.0.0.0
  port: 8080
log:
  format: json
cluster: true
bus:
  port: 5801
  members: coxswain-members
