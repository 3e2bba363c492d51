{{- if include "troupe.isService" . }}
{{- if or .Values.restarts .Values.secretName .Values.elastic }}
{{- fail "elastic, restarts and secretName are for jobs: kmeans-service always restarts, and has no job's secret" }}
{{- end }}
{{- $name := include "troupe.name" . }}
{{- $domain := include "troupe.domain" . }}
{{- $seeds := list }}
{{- range until (int .Values.ranks) }}
{{- $seeds = append $seeds (printf "%s-%d.%s:25520" $name . $domain) }}
{{- end }}
apiVersion: apps/v1
kind: StatefulSet
metadata: {{- include "troupe.metadata" (list . "") | nindent 2 }}
spec:
  replicas: {{ int .Values.ranks }}
  serviceName: {{ quote $name }}
  # The first pod founds a cluster only once every other has said that it is in none.
  podManagementPolicy: Parallel
  selector:
    matchLabels: {{- include "troupe.selector" . | nindent 6 }}
  template:
    metadata:
      labels: {{- include "troupe.selector" . | nindent 8 }}
    spec:
      terminationGracePeriodSeconds: 60
      {{- include "troupe.pod" . | nindent 6 }}
      containers:
        - {{ include "troupe.container" . | indent 10 | trim }}
          command:
            {{- include "troupe.java" (list . list) | nindent 12 }}
            - io.troupe.samples.kmeans.KMeansService
            - --host=$(POD_NAME).{{ $domain }}
            - --bind=0.0.0.0
            - --seeds={{ join "," $seeds }}
            {{- if .Values.tlsSecretName }}
            - --tls=/etc/troupe/tls
            {{- end }}
          {{- with .Values.args }}
          args: {{- include "troupe.words" . | trim | nindent 12 }}
          {{- end }}
          env:
            - name: POD_NAME
              valueFrom: {fieldRef: {fieldPath: metadata.name}}
            {{- with .Values.env }}
            {{- toYaml . | nindent 12 }}
            {{- end }}
          ports:
            {{- include "troupe.ports" . | nindent 12 }}
            - {name: http, containerPort: 8080}
          startupProbe:
            httpGet: {path: /health/live, port: http}
            periodSeconds: 2
            timeoutSeconds: 5
            failureThreshold: 150
          livenessProbe:
            httpGet: {path: /health/live, port: http}
            timeoutSeconds: 5
            failureThreshold: 6
          readinessProbe:
            httpGet: {path: /health/ready, port: http}
            periodSeconds: 2
            timeoutSeconds: 5
          volumeMounts: {{- include "troupe.volumeMounts" . | nindent 12 }}
      volumes: {{- include "troupe.volumes" . | nindent 8 }}
---
apiVersion: v1
kind: Service
metadata: {{- include "troupe.metadata" (list . "-http") | nindent 2 }}
spec:
  selector: {{- include "troupe.selector" . | nindent 4 }}
  ports:
    - {name: http, port: 8080, targetPort: http}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {{- include "troupe.metadata" (list . "") | nindent 2 }}
spec:
  maxUnavailable: 1
  # A pod that cannot join must not block a node's drain.
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {{- include "troupe.selector" . | nindent 6 }}
{{- end }}
