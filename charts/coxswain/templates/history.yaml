{{- with .Values.history.volume }}
{{- if and .enabled (not .existingClaim) -}}
apiVersion: v1
kind: PersistentVolumeClaim
{{ include "coxswain.metadata" (list $ "coxswain-history") }}
  annotations:
    # An uninstall leaves the history, as it leaves the jobs.
    helm.sh/resource-policy: keep
spec:
  accessModes: [ReadWriteOnce]
  {{- with .storageClassName }}
  storageClassName: {{ quote . }}
  {{- end }}
  resources:
    requests:
      storage: {{ quote .size }}
{{- end }}
{{- end }}
