apiVersion: v1
kind: ConfigMap
{{ include "coxswain.metadata" (list . (include "coxswain.configMapName" .)) }}
data:
  coxswain.yaml: | {{- toYaml .Values.config | nindent 4 }}
