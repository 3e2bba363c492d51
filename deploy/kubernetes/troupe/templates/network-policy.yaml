{{- if .Values.networkPolicy }}
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {{- include "troupe.metadata" (list . "") | nindent 2 }}
spec:
  podSelector:
    matchLabels: {{- include "troupe.selector" . | nindent 6 }}
  policyTypes: [Ingress]
  ingress:
    - from:
        - podSelector:
            matchLabels: {{- include "troupe.selector" . | nindent 14 }}
      ports: [{port: 25520}, {port: 25521}]
    {{- if include "troupe.isService" . }}
    - from:
        - podSelector: {}
      ports: [{port: 8080}]
    {{- end }}
{{- end }}
