{{- if not (include "troupe.isService" .) }}
{{- $name := include "troupe.name" . }}
{{- /* Pods may have to wait for a node and for their image, and one on a dead node is replaced only after 5 minutes.
After a restart, rank 0's name has a new address. */}}
{{- $options := list "-Dtroupe.join-timeout=10m" "-Dsun.net.inetaddr.ttl=2" }}
{{- if .Values.tlsSecretName }}
{{- $options = concat $options (list
  "-Dakka.remote.artery.transport=tls-tcp"
  "-Dakka.remote.artery.ssl.ssl-engine-provider=akka.remote.artery.tcp.ssl.RotatingKeysSSLEngineProvider"
  "-Dakka.remote.artery.ssl.rotating-keys-engine.secret-mount-point=/etc/troupe/tls") }}
{{- end }}
apiVersion: batch/v1
kind: Job
metadata: {{- include "troupe.metadata" (list . "") | nindent 2 }}
spec:
  completionMode: Indexed
  completions: {{ int .Values.ranks }}
  parallelism: {{ int .Values.ranks }}
  {{- if .Values.elastic }}
  {{- if or .Values.restarts (gt (int .Values.ranks) 256) }}
  {{- fail "an elastic job has at most 256 ranks, and no restarts: it replaces its pods itself" }}
  {{- end }}
  # A pod that is killed comes back any number of times, and one that cannot join (status 3) a few. The program's own
  # failure would only come again.
  backoffLimitPerIndex: 3
  podFailurePolicy:
    rules:
      - action: Ignore
        onPodConditions: [{type: DisruptionTarget}]
      - action: Ignore
        onExitCodes: {operator: In, values: [137, 143]}
      - action: FailJob
        onExitCodes: {operator: In, values: [1, 2]}
  # Every member that gets to the end has the whole result.
  successPolicy:
    rules:
      - succeededCount: 1
  {{- else }}
  # One rank's failure fails the others, so a restart costs each index one try. There is no maxFailedIndexes: it would
  # delete the pods that are still running, and with them the message of the rank that failed first.
  backoffLimitPerIndex: {{ int .Values.restarts }}
  # A pod on a dead node stays Terminating, and never becomes Failed. A podFailurePolicy would rule this value out.
  podReplacementPolicy: TerminatingOrFailed
  {{- end }}
  template:
    metadata:
      labels: {{- include "troupe.selector" . | nindent 8 }}
    spec:
      restartPolicy: Never
      subdomain: {{ quote $name }}
      {{- include "troupe.pod" . | nindent 6 }}
      containers:
        - {{ include "troupe.container" . | indent 10 | trim }}
          command:
            {{- include "troupe.java" (list . $options) | nindent 12 }}
            - io.troupe.runner.TroupeCommand
            - node
            {{- if .Values.elastic }}
            {{- /* A Job's pods cannot be changed, so nothing here depends on their number. The first pod of index 0 begins the loop. */}}
            - --elastic
            {{- /* Only whether it is 0 matters. The second count is empty until there is one. */}}
            - --restarts=$(POD_FAILURES)$(POD_KILLS)
            - --seed={{ include "troupe.domain" . }}
            {{- else }}
            - --size={{ int .Values.ranks }}
            - --seed={{ $name }}-0.{{ include "troupe.domain" . }}
            {{- end }}
            - --port=25520
            # Not its name, which may still resolve to the pod that this one replaces.
            - --bind=$(POD_IP)
            - --advertise=$(POD_IP)
            - --termination-log=/dev/termination-log
            - --secret-file=/etc/troupe/secret/secret
          args: {{- include "troupe.words" (prepend (default list .Values.args) .Values.job) | trim | nindent 12 }}
          env:
            - name: POD_IP
              valueFrom: {fieldRef: {fieldPath: status.podIP}}
            {{- if .Values.elastic }}
            - name: POD_FAILURES
              valueFrom: {fieldRef: {fieldPath: "metadata.annotations['batch.kubernetes.io/job-index-failure-count']"}}
            - name: POD_KILLS
              valueFrom: {fieldRef: {fieldPath: "metadata.annotations['batch.kubernetes.io/job-index-ignored-failure-count']"}}
            {{- end }}
            {{- with .Values.env }}
            {{- toYaml . | nindent 12 }}
            {{- end }}
          ports: {{- include "troupe.ports" . | nindent 12 }}
          volumeMounts:
            - {name: troupe-secret, mountPath: /etc/troupe/secret, readOnly: true}
            {{- include "troupe.volumeMounts" . | nindent 12 }}
      volumes:
        - name: troupe-secret
          secret:
            secretName: {{ default $name .Values.secretName | quote }}
            items: [{key: secret, path: secret}]
        {{- include "troupe.volumes" . | nindent 8 }}
{{- end }}
