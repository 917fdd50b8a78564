{{- $annotations := .Values.podAnnotations | default dict | deepCopy }}
{{- /* A replica that is scraped both ways would count twice in every sum. */}}
{{- if not .Values.serviceMonitor.enabled }}
{{- $annotations = merge $annotations (dict "prometheus.io/scrape" "true" "prometheus.io/port" "8080") }}
{{- end -}}
apiVersion: apps/v1
kind: Deployment
{{ include "coxswain.metadata" (list . "coxswain") }}
spec:
  replicas: {{ .Values.replicas }}
  strategy:
    {{- if .Values.history.volume.enabled }}
    type: Recreate
    {{- else }}
    rollingUpdate:
      maxSurge: 1
      maxUnavailable: 0
    {{- end }}
  selector:
    matchLabels:
      app.kubernetes.io/name: coxswain
  template:
    metadata:
      labels:
        app.kubernetes.io/name: coxswain
      {{- with $annotations }}
      annotations: {{- toYaml . | nindent 8 }}
      {{- end }}
    spec:
      serviceAccountName: coxswain
      enableServiceLinks: false
      {{- range $field := list "priorityClassName" "nodeSelector" "tolerations" "affinity" }}
      {{- with get $.Values $field }}
      {{ $field }}: {{ toJson . }}
      {{- end }}
      {{- end }}
      {{- with .Values.image.pullSecrets }}
      imagePullSecrets:
        {{- range . }}
        - name: {{ quote . }}
        {{- end }}
      {{- end }}
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        runAsGroup: 65532
        {{- if .Values.history.volume.enabled }}
        fsGroup: 65532
        {{- end }}
        seccompProfile:
          type: RuntimeDefault
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: coxswain
      containers:
        - name: coxswain
          image: {{ include "coxswain.image" . | quote }}
          imagePullPolicy: {{ .Values.image.pullPolicy }}
          args: [run, --config=/etc/coxswain/coxswain.yaml]
          env:
            - name: POD_NAMESPACE
              valueFrom:
                fieldRef:
                  fieldPath: metadata.namespace
            {{- if .Values.tls.enabled }}
            - name: COXSWAIN_HTTP_TLS_PORT
              value: "8443"
            - name: COXSWAIN_HTTP_TLS_SECRET
              value: $(POD_NAMESPACE)/{{ .Values.tls.existingSecret | default "coxswain-https" }}
            - name: COXSWAIN_HTTP_TLS_NAMES
              value: coxswain,coxswain.$(POD_NAMESPACE),coxswain.$(POD_NAMESPACE).svc,coxswain.$(POD_NAMESPACE).svc.cluster.local
                {{- range .Values.tls.extraNames }},{{ . }}{{ end }}
            {{- end }}
            {{- if .Values.bus.enabled }}
            - name: COXSWAIN_CLUSTER
              value: "true"
            - name: COXSWAIN_BUS_HOST
              valueFrom:
                fieldRef:
                  fieldPath: status.podIP
            - name: COXSWAIN_BUS_PORT
              value: "5801"
            - name: COXSWAIN_BUS_MEMBERS
              value: coxswain-members
            - name: COXSWAIN_BUS_TLS_SECRET
              value: $(POD_NAMESPACE)/{{ .Values.bus.existingSecret | default "coxswain-bus-tls" }}
            {{- end }}
            {{- if .Values.history.volume.enabled }}
            - name: COXSWAIN_HISTORY_URL
              value: /var/lib/coxswain/history.db
            {{- else if .Values.history.postgresql.existingSecret }}
            - name: COXSWAIN_HISTORY_URL
              valueFrom:
                secretKeyRef:
                  name: {{ quote .Values.history.postgresql.existingSecret }}
                  key: {{ quote .Values.history.postgresql.key }}
            {{- end }}
            {{- with .Values.extraEnv }}{{ toYaml . | nindent 12 }}{{ end }}
          ports:
            - name: http
              containerPort: 8080
            {{- if .Values.tls.enabled }}
            - name: https
              containerPort: 8443
            {{- end }}
            {{- if .Values.bus.enabled }}
            - name: membership
              containerPort: 5701
            - name: bus
              containerPort: 5801
            {{- end }}
          startupProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 2
            timeoutSeconds: 5
            failureThreshold: 90
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            timeoutSeconds: 5
            failureThreshold: 6
          readinessProbe:
            httpGet: {path: /readyz, port: http}
            periodSeconds: 5
            timeoutSeconds: 5
          resources: {{- .Values.resources | default dict | toYaml | nindent 12 }}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          terminationMessagePolicy: FallbackToLogsOnError
          volumeMounts:
            - name: config
              mountPath: /etc/coxswain
              readOnly: true
            - name: tmp
              mountPath: /tmp
            {{- if .Values.history.volume.enabled }}
            - name: history
              mountPath: /var/lib/coxswain
            {{- end }}
            {{- with .Values.extraVolumeMounts }}{{ toYaml . | nindent 12 }}{{ end }}
      volumes:
        - name: config
          configMap:
            name: {{ include "coxswain.configMapName" . }}
        - name: tmp
          emptyDir:
            sizeLimit: 64Mi
        {{- if .Values.history.volume.enabled }}
        - name: history
          persistentVolumeClaim:
            claimName: {{ .Values.history.volume.existingClaim | default "coxswain-history" | quote }}
        {{- end }}
        {{- with .Values.extraVolumes }}{{ toYaml . | nindent 8 }}{{ end }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
{{ include "coxswain.metadata" (list . "coxswain") }}
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      app.kubernetes.io/name: coxswain
