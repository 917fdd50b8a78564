{{- /* fromYaml reads only a file's first object, which in both files is the ClusterRole. */ -}}
apiVersion: v1
kind: ServiceAccount
{{ include "coxswain.metadata" (list . "coxswain") }}
---
{{ include "coxswain.clusterRights" (list . "coxswain-jobs" (.Files.Get "files/job-rights.yaml" | fromYaml).rules) }}
---
{{ include "coxswain.clusterRights" (list . "coxswain-cluster" (.Files.Get "files/cluster-rights.yaml" | fromYaml).rules) }}
---
{{ .Files.Get "files/user-roles.yaml" }}
