# One worker for each job that runs or could start now. Jobs held by a cap, a rate or a pause are not counted,
# since more workers would not help them. Every dispatcher reports the same gauges, hence the max.
# While no dispatcher can read its database the query is empty, which is an error to KEDA and scales nothing down.
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: evenkeel-worker-sm
spec:
  scaleTargetRef: { name: evenkeel-worker-sm }
  minReplicaCount: 1
  maxReplicaCount: 50
  pollingInterval: 15
  triggers:
    - type: prometheus
      metadata:
        serverAddress: http://prometheus.monitoring.svc:9090
        threshold: "1"
        ignoreNullValues: "false"
        query: >-
          ((max(evenkeel_lane_runnable_jobs{queue="default",size="sm"}) or vector(0))
          + (max(evenkeel_lane_jobs{queue="default",size="sm",state="running"}) or vector(0)))
          and on() (max(evenkeel_database_up) == 1)
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: evenkeel-worker-md
spec:
  scaleTargetRef: { name: evenkeel-worker-md }
  minReplicaCount: 0
  maxReplicaCount: 20
  pollingInterval: 15
  triggers:
    - type: prometheus
      metadata:
        serverAddress: http://prometheus.monitoring.svc:9090
        threshold: "1"
        ignoreNullValues: "false"
        query: >-
          ((max(evenkeel_lane_runnable_jobs{queue="default",size="md"}) or vector(0))
          + (max(evenkeel_lane_jobs{queue="default",size="md",state="running"}) or vector(0)))
          and on() (max(evenkeel_database_up) == 1)
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: evenkeel-worker-lg
spec:
  scaleTargetRef: { name: evenkeel-worker-lg }
  minReplicaCount: 0
  maxReplicaCount: 10
  pollingInterval: 15
  triggers:
    - type: prometheus
      metadata:
        serverAddress: http://prometheus.monitoring.svc:9090
        threshold: "1"
        ignoreNullValues: "false"
        query: >-
          ((max(evenkeel_lane_runnable_jobs{queue="default",size="lg"}) or vector(0))
          + (max(evenkeel_lane_jobs{queue="default",size="lg",state="running"}) or vector(0)))
          and on() (max(evenkeel_database_up) == 1)
