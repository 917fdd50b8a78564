# On a busy API server, a replica's Lease renewals would queue behind its own writes for jobs, and
# it would lose those jobs. This puts the renewals in the leader-election priority level.
apiVersion: flowcontrol.apiserver.k8s.io/v1
kind: FlowSchema
metadata:
  name: coxswain-leases
spec:
  priorityLevelConfiguration:
    name: leader-election
  matchingPrecedence: 250
  distinguisherMethod:
    type: ByUser
  rules:
    - subjects:
        - kind: ServiceAccount
          serviceAccount:
            name: coxswain
            namespace: coxswain-system
      resourceRules:
        - apiGroups: [coordination.k8s.io]
          resources: [leases]
          namespaces: ["*"]
          verbs: [list, watch, create, update, delete]
