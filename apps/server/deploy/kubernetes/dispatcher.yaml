apiVersion: apps/v1
kind: Deployment
metadata:
  name: evenkeel-dispatcher
spec:
  replicas: 2
  selector:
    matchLabels: { app: evenkeel-dispatcher }
  template:
    metadata:
      labels: { app: evenkeel-dispatcher }
      annotations:
        prometheus.io/scrape: "true"
        prometheus.io/port: "7071"
        prometheus.io/path: /metrics
    spec:
      # Service links would add EVENKEEL_* variables, and those are read as flags.
      enableServiceLinks: false
      automountServiceAccountToken: false
      securityContext: { runAsNonRoot: true, seccompProfile: { type: RuntimeDefault } }
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: { app: evenkeel-dispatcher }
      containers:
        - name: dispatcher
          image: evenkeel
          args: [serve]
          env:
            - { name: EVENKEEL_CONFIG, value: /etc/evenkeel/evenkeel.jsonc }
            - { name: EVENKEEL_PUBLIC_METRICS, value: "true" }
            # The lanes that autoscaling.yaml scales to zero. A job that runs out of memory may move up to them.
            - { name: EVENKEEL_ON_DEMAND, value: "default:md,default:lg" }
            - name: EVENKEEL_DATABASE_URL
              valueFrom: { secretKeyRef: { name: evenkeel, key: DATABASE_URL } }
            - name: EVENKEEL_REDIS_URL
              valueFrom: { secretKeyRef: { name: evenkeel, key: REDIS_URL, optional: true } }
            - name: ADMIN_TOKEN
              valueFrom: { secretKeyRef: { name: evenkeel, key: ADMIN_TOKEN } }
            - name: CLIENT_TOKEN
              valueFrom: { secretKeyRef: { name: evenkeel, key: CLIENT_TOKEN } }
            - name: WORKER_TOKEN
              valueFrom: { secretKeyRef: { name: evenkeel, key: WORKER_TOKEN } }
          ports:
            - { name: grpc, containerPort: 7070 }
            - { name: http, containerPort: 7071 }
          # The ports open after the migrations, which may wait for a lock.
          startupProbe:
            httpGet: { path: /healthz, port: http }
            periodSeconds: 2
            failureThreshold: 150
          livenessProbe:
            httpGet: { path: /healthz, port: http }
            timeoutSeconds: 5
          readinessProbe:
            httpGet: { path: /readyz, port: http }
            periodSeconds: 5
            timeoutSeconds: 5
          resources:
            requests: { cpu: 500m, memory: 512Mi }
            limits: { memory: 1Gi }
          securityContext: { allowPrivilegeEscalation: false, capabilities: { drop: [ALL] } }
          volumeMounts:
            - { name: config, mountPath: /etc/evenkeel, readOnly: true }
      volumes:
        - name: config
          configMap: { name: evenkeel-config }
---
apiVersion: v1
kind: Service
metadata:
  name: evenkeel
spec:
  selector: { app: evenkeel-dispatcher }
  ports:
    - { name: grpc, port: 7070, targetPort: grpc, appProtocol: kubernetes.io/h2c }
    - { name: http, port: 7071, targetPort: http }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: evenkeel-dispatcher
spec:
  maxUnavailable: 1
  selector:
    matchLabels: { app: evenkeel-dispatcher }
