# Runs FollowJobs beside the replicas of k8s/overlays/clustered, in their image, with its class from a ConfigMap:
#
#   javac -cp target/coxswain.jar -d classes docs/examples/FollowJobs.java
#   kubectl -n coxswain-system create configmap follow-jobs --from-file=classes
#   kubectl -n coxswain-system apply -f docs/examples/follow-jobs-pod.yaml
apiVersion: v1
kind: Pod
metadata:
  name: follow-jobs
  labels:
    coxswain.io/bus-member: "true" # lets it through the NetworkPolicy
spec:
  automountServiceAccountToken: false
  securityContext:
    runAsNonRoot: true
    seccompProfile:
      type: RuntimeDefault
  containers:
    - name: follow-jobs
      image: coxswain:0.2.0
      command: [java, -Xmx256m, -cp, "/opt/coxswain/coxswain.jar:/classes", FollowJobs]
      args: [$(POD_IP), "coxswain-members:5701", /tls]
      env:
        - name: POD_IP
          valueFrom:
            fieldRef:
              fieldPath: status.podIP
      securityContext:
        allowPrivilegeEscalation: false
        capabilities:
          drop: [ALL]
      volumeMounts:
        - {name: classes, mountPath: /classes}
        - {name: tls, mountPath: /tls}
        - {name: tmp, mountPath: /tmp}
  volumes:
    - name: classes
      configMap: {name: follow-jobs}
    - name: tls
      secret: {secretName: coxswain-bus-tls}
    - name: tmp
      emptyDir: {}
