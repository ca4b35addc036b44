apiVersion: v1
kind: Service
metadata:
  name: emplite
spec:
  selector: { app.kubernetes.io/name: emplite }
  ports:
    - { name: http, port: 80, targetPort: http }
