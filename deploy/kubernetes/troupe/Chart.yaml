apiVersion: v2
name: troupe
description: Runs a Troupe job as an Indexed Job, or kmeans-service as a StatefulSet.
type: application
version: 0.1.0
appVersion: 0.1.0
# For a Job's backoffLimitPerIndex and podReplacementPolicy.
kubeVersion: ">=1.29.0-0"
