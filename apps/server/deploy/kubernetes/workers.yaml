# One pod runs one job. Each memory limit is the size's own plus 512 MiB for the supervising process, so a job
# that grows too large is stopped by its worker and recorded as "oom" before the kernel steps in. Keep that
# room: with cgroups v2 the kernel kills the whole container, and the job is then "lost" and keeps its size.
# There is no "replicas": autoscaling.yaml owns that.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: evenkeel-worker-sm
spec:
  selector:
    matchLabels: { app: evenkeel-worker, size: sm }
  template:
    metadata:
      labels: { app: evenkeel-worker, size: sm }
    spec:
      enableServiceLinks: false
      automountServiceAccountToken: false
      terminationGracePeriodSeconds: 315
      securityContext: { runAsNonRoot: true, seccompProfile: { type: RuntimeDefault } }
      containers:
        - name: worker
          image: evenkeel-worker
          args: [worker, src/handlers.ts, --size, sm]
          env:
            - { name: EVENKEEL_URL, value: "grpc://evenkeel:7070" }
            - { name: EVENKEEL_GRACE, value: 300s }
            - { name: EVENKEEL_PROBE_HOST, value: 0.0.0.0 }
            - { name: EVENKEEL_PROBE_PORT, value: "7072" }
            - name: EVENKEEL_TOKEN
              valueFrom: { secretKeyRef: { name: evenkeel, key: WORKER_TOKEN } }
          ports:
            - { name: probes, containerPort: 7072 }
          livenessProbe:
            httpGet: { path: /healthz, port: probes }
            initialDelaySeconds: 30
            timeoutSeconds: 5
          readinessProbe:
            httpGet: { path: /readyz, port: probes }
            timeoutSeconds: 5
          resources:
            requests: { cpu: "1", memory: 3584Mi }
            limits: { memory: 3584Mi }
          securityContext: { allowPrivilegeEscalation: false, capabilities: { drop: [ALL] } }
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: evenkeel-worker-md
spec:
  selector:
    matchLabels: { app: evenkeel-worker, size: md }
  template:
    metadata:
      labels: { app: evenkeel-worker, size: md }
    spec:
      enableServiceLinks: false
      automountServiceAccountToken: false
      terminationGracePeriodSeconds: 315
      securityContext: { runAsNonRoot: true, seccompProfile: { type: RuntimeDefault } }
      containers:
        - name: worker
          image: evenkeel-worker
          args: [worker, src/handlers.ts, --size, md]
          env:
            - { name: EVENKEEL_URL, value: "grpc://evenkeel:7070" }
            - { name: EVENKEEL_GRACE, value: 300s }
            - { name: EVENKEEL_PROBE_HOST, value: 0.0.0.0 }
            - { name: EVENKEEL_PROBE_PORT, value: "7072" }
            - name: EVENKEEL_TOKEN
              valueFrom: { secretKeyRef: { name: evenkeel, key: WORKER_TOKEN } }
          ports:
            - { name: probes, containerPort: 7072 }
          livenessProbe:
            httpGet: { path: /healthz, port: probes }
            initialDelaySeconds: 30
            timeoutSeconds: 5
          readinessProbe:
            httpGet: { path: /readyz, port: probes }
            timeoutSeconds: 5
          resources:
            requests: { cpu: "1", memory: 6656Mi }
            limits: { memory: 6656Mi }
          securityContext: { allowPrivilegeEscalation: false, capabilities: { drop: [ALL] } }
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: evenkeel-worker-lg
spec:
  selector:
    matchLabels: { app: evenkeel-worker, size: lg }
  template:
    metadata:
      labels: { app: evenkeel-worker, size: lg }
    spec:
      enableServiceLinks: false
      automountServiceAccountToken: false
      terminationGracePeriodSeconds: 315
      securityContext: { runAsNonRoot: true, seccompProfile: { type: RuntimeDefault } }
      containers:
        - name: worker
          image: evenkeel-worker
          args: [worker, src/handlers.ts, --size, lg]
          env:
            - { name: EVENKEEL_URL, value: "grpc://evenkeel:7070" }
            - { name: EVENKEEL_GRACE, value: 300s }
            - { name: EVENKEEL_PROBE_HOST, value: 0.0.0.0 }
            - { name: EVENKEEL_PROBE_PORT, value: "7072" }
            - name: EVENKEEL_TOKEN
              valueFrom: { secretKeyRef: { name: evenkeel, key: WORKER_TOKEN } }
          ports:
            - { name: probes, containerPort: 7072 }
          livenessProbe:
            httpGet: { path: /healthz, port: probes }
            initialDelaySeconds: 30
            timeoutSeconds: 5
          readinessProbe:
            httpGet: { path: /readyz, port: probes }
            timeoutSeconds: 5
          resources:
            requests: { cpu: "1", memory: 12800Mi }
            limits: { memory: 12800Mi }
          securityContext: { allowPrivilegeEscalation: false, capabilities: { drop: [ALL] } }
