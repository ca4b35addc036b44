apiVersion: apps/v1
kind: Deployment
metadata:
  name: emplite
spec:
  # No `replicas`: the autoscaler owns that number.
  selector:
    matchLabels: { app.kubernetes.io/name: emplite }
  strategy:
    rollingUpdate: { maxUnavailable: 0, maxSurge: 1 }
  template:
    metadata:
      labels: { app.kubernetes.io/name: emplite }
      annotations:
        prometheus.io/scrape: "true"
        prometheus.io/port: "8000"
    spec:
      enableServiceLinks: false # they would set EMPLITE_PORT=tcp://...
      automountServiceAccountToken: false
      terminationGracePeriodSeconds: 30 # more than the drain and the shutdown timeout together
      securityContext:
        runAsNonRoot: true
        seccompProfile: { type: RuntimeDefault }
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: { app.kubernetes.io/name: emplite }
      containers:
        - name: emplite
          image: emplite
          ports:
            - { name: http, containerPort: 8000 }
          env:
            - { name: EMPLITE_DRAIN_SECONDS, value: "10" } # time for every node to drop the endpoint
            - name: EMPLITE_API_KEY
              valueFrom:
                secretKeyRef: { name: emplite, key: api-key } # without it, no pod starts
          resources:
            requests: { cpu: "1", memory: 192Mi }
            limits: { cpu: "2", memory: 384Mi } # large requests are scored on a second thread
          startupProbe:
            httpGet: { path: /readyz, port: http }
            periodSeconds: 1
            failureThreshold: 60
          readinessProbe:
            httpGet: { path: /readyz, port: http }
            periodSeconds: 3
            timeoutSeconds: 3
            failureThreshold: 2
          livenessProbe:
            httpGet: { path: /healthz, port: http }
            timeoutSeconds: 3
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          volumeMounts:
            - { name: tmp, mountPath: /tmp }
      volumes:
        - name: tmp
          emptyDir: { medium: Memory, sizeLimit: 16Mi }
