{{/* The release's name, which is also that of a Service and the start of each pod's host name. */}}
{{- define "troupe.name" -}}
{{- if not (regexMatch "^[a-z]([-a-z0-9]{0,50}[a-z0-9])?$" .Release.Name) -}}
{{- fail (printf "the release name %q must start with a letter, and have at most 52 letters, digits and hyphens" .Release.Name) -}}
{{- end -}}
{{- .Release.Name -}}
{{- end -}}

{{/* What follows a pod's name in its DNS name. */}}
{{- define "troupe.domain" -}}
{{- include "troupe.name" . }}.{{ .Release.Namespace }}.svc
{{- end -}}

{{- define "troupe.selector" -}}
app.kubernetes.io/name: troupe
app.kubernetes.io/instance: {{ include "troupe.name" . | quote }}
{{- end -}}

{{/* Takes the root context and a suffix for the name. */}}
{{- define "troupe.metadata" -}}
{{- $root := first . -}}
name: {{ print (include "troupe.name" $root) (last .) | quote }}
namespace: {{ $root.Release.Namespace | quote }}
labels:
  {{- include "troupe.selector" $root | nindent 2 }}
  app.kubernetes.io/managed-by: {{ $root.Release.Service }}
  helm.sh/chart: {{ $root.Chart.Name }}-{{ $root.Chart.Version }}
{{- end -}}

{{/* Not empty if the release is a StatefulSet and not a Job. */}}
{{- define "troupe.isService" -}}
{{- if eq .Values.job "kmeans-service" }}true{{ end -}}
{{- end -}}

{{/*
A list of strings as YAML items that reach the program unchanged. The kubelet would expand $(NAME) and halve $$, and
Helm would delete the text "<no value>".
*/}}
{{- define "troupe.words" -}}
{{- range . }}
- {{ replace "$" "$$" . | quote | replace "<" "\\x3c" }}
{{- end -}}
{{- end -}}
