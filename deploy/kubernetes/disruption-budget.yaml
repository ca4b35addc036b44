apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: emplite
spec:
  maxUnavailable: 1
  selector:
    matchLabels: { app.kubernetes.io/name: emplite }
