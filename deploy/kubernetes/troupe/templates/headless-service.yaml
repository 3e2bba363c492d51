apiVersion: v1
kind: Service
metadata: {{- include "troupe.metadata" (list . "") | nindent 2 }}
spec:
  clusterIP: None
  # Pods must find each other before they are ready, and while they leave.
  publishNotReadyAddresses: true
  selector: {{- include "troupe.selector" . | nindent 4 }}
  ports:
    - {name: akka, port: 25520}
    - {name: links, port: 25521}
