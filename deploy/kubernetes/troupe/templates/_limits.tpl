{{/*
A share of the memory limit in MiB; takes the root context and a percentage. The JVM's classes, code and threads come
off first. Left to itself it would allow as much direct memory as heap, and the kernel would end it without a word.
*/}}
{{- define "troupe.memoryShare" -}}
{{- $limit := (first .).Values.resources.limits.memory -}}
{{- $mib := mulf (regexFind "^[0-9.]+" $limit) (ternary 1024 1 (hasSuffix "Gi" $limit)) | int64 -}}
{{- if lt $mib 384 -}}
{{- fail (printf "resources.limits.memory is %s, but a rank needs at least 384Mi" $limit) -}}
{{- end -}}
{{- div (mul (sub $mib 192) (last .)) 100 -}}
{{- end -}}

{{- define "troupe.heapMiB" }}{{ include "troupe.memoryShare" (list . 65) }}{{ end -}}
{{- define "troupe.directMiB" }}{{ include "troupe.memoryShare" (list . 25) }}{{ end -}}
{{- define "troupe.shmMiB" }}{{ include "troupe.memoryShare" (list . 5) }}{{ end -}}

{{/*
The JVM rounds a part of a core up, and cannot see the pods beside it, so a rank spins only on a core reserved for it.
Kubernetes takes a missing request from the limit.
*/}}
{{- define "troupe.spin" -}}
{{- $cpu := dig "requests" "cpu" (dig "limits" "cpu" 0 .Values.resources) .Values.resources | toString -}}
{{- $cores := divf (trimSuffix "m" $cpu) (ternary 1000 1 (hasSuffix "m" $cpu)) -}}
{{- ternary "auto" "off" (ge $cores 1.0) -}}
{{- end -}}
