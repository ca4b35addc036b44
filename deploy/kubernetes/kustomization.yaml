apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [deployment.yaml, service.yaml, autoscaler.yaml, disruption-budget.yaml]
images:
  - name: emplite
    newName: registry.example.com/emplite # where you pushed the image
    newTag: 2.0.0
