# Fill in the image, built from deploy/docker/Dockerfile. Put the INDEXWHEN_* variables in .env. Then:
#   kubectl create secret generic indexwhen --from-env-file=.env
#   kubectl apply -f deploy/kubernetes.yaml
# Take the baseline, with a copy of the job that does not expect state:
#   kubectl create job baseline --from=cronjob/indexwhen --dry-run=client -o yaml | sed /--expect-state/d | kubectl create -f -
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: indexwhen
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests:
      storage: 2Gi
---
apiVersion: batch/v1
kind: CronJob
metadata:
  name: indexwhen
spec:
  schedule: "17 * * * *"
  concurrencyPolicy: Forbid
  jobTemplate:
    spec:
      backoffLimit: 0  # The next run is the retry.
      activeDeadlineSeconds: 3540
      template:
        spec:
          restartPolicy: Never
          automountServiceAccountToken: false
          enableServiceLinks: false
          securityContext:
            runAsNonRoot: true
            runAsUser: 10001
            fsGroup: 10001
            seccompProfile: {type: RuntimeDefault}
          containers:
            - name: indexwhen
              image: YOUR-IMAGE
              args: [run, --max-time, 50m, --expect-state]
              envFrom:
                - secretRef: {name: indexwhen}
              resources:
                requests: {cpu: 250m, memory: 256Mi}
                limits: {memory: 1Gi}
              securityContext:
                allowPrivilegeEscalation: false
                readOnlyRootFilesystem: true
                capabilities: {drop: [ALL]}
              volumeMounts:
                - {name: state, mountPath: /state}
                - {name: tmp, mountPath: /tmp}
          volumes:
            - name: state
              persistentVolumeClaim: {claimName: indexwhen}
            - name: tmp
              emptyDir: {}
