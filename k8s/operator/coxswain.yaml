# Any key of conf/coxswain.yaml may go here. The Deployment sets http.tls-port, tls-secret and tls-names.
http:
  host: 0.0.0.0
  port: 8080
log:
  format: json
