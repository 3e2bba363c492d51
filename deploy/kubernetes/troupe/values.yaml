# A sample's name, or a main class in the image. kmeans-service runs as a StatefulSet, and all else as a Job.
job: hello

# The program's arguments. Each must be a string, as YAML would change a number such as 1.10 or 010.
args: []

# The number of pods, each of them one rank.
ranks: 2

# Whether the job is an ElasticLoop. Its pods are then replaced one by one, and ranks can be changed while it runs.
elastic: false

# How many times a job that has failed starts again, on all its ranks.
restarts: 0

# Made by deploy/kubernetes/build-image.
image: troupe:0.1.0
imagePullSecrets: []

# For each pod. The heap, direct memory and /dev/shm are shares of the memory limit, which is in Mi or Gi.
# A waiting rank spins only if it requests a whole core.
resources:
  requests:
    cpu: 250m
  limits:
    memory: 1Gi

# Options for the JVM, such as -Dtroupe.call-timeout=5m or -Xmx2g. They override the chart's own.
javaOptions: []

# A Secret of yours with the job's secret, 16 characters or more, under the key "secret". If empty, one is generated.
secretName: ""

# A Secret with tls.key, tls.crt and ca.crt. It turns on mutual TLS between the pods.
tlsSecretName: ""

# Whether to keep other pods away from the ranks' ports.
networkPolicy: true

# These go into the pod or its container as they are.
env: []
volumes: []
volumeMounts: []
nodeSelector: {}
tolerations: []
affinity: {}
podSecurityContext:
  runAsNonRoot: true
  runAsUser: 65532
  runAsGroup: 65532
  fsGroup: 65532
  seccompProfile:
    type: RuntimeDefault
