{{- if not (or .Values.secretName (include "troupe.isService" .)) }}
{{- /* An upgrade keeps the secret, or a pod that started later could not join the earlier ones. */}}
{{- $existing := lookup "v1" "Secret" .Release.Namespace (include "troupe.name" .) }}
apiVersion: v1
kind: Secret
metadata: {{- include "troupe.metadata" (list . "") | nindent 2 }}
data:
  secret: {{ dig "data" "secret" (randAlphaNum 43 | b64enc) $existing | quote }}
{{- end }}
