# Runs pipelines/cluster.yaml on Kubernetes. Set the image and the bucket, and make the secret:
#   kubectl create secret generic talkover --from-literal=OPENAI_API_KEY=… --from-literal=AWS_ACCESS_KEY_ID=… …
#   kubectl apply -f pipelines/kuberay-job.yaml
apiVersion: ray.io/v1
kind: RayJob
metadata:
  name: talkover
spec:
  entrypoint: talkover run /opt/talkover/pipelines/cluster.yaml --out s3://my-bucket/talkover --until release
  backoffLimit: 5  # a new try resumes where the last one stopped
  shutdownAfterJobFinishes: true
  rayClusterSpec:
    rayVersion: "2.61.0"
    headGroupSpec:
      rayStartParams:
        num-cpus: "0"
      template:
        spec:
          containers:
            - name: head
              image: talkover:0.6.0
              envFrom: [{secretRef: {name: talkover}}]
              resources:
                limits: {cpu: "2", memory: 8Gi}
    workerGroupSpecs:
      - groupName: speech
        replicas: 4
        minReplicas: 4
        maxReplicas: 4
        rayStartParams: {}
        template:
          spec:
            containers:
              - name: worker
                image: talkover:0.6.0
                envFrom: [{secretRef: {name: talkover}}]
                resources:
                  limits: {cpu: "16", memory: 48Gi}
