# Untried: this Job has not been run on a cluster.
#
# Eight shards of /data/scans, four at a time. Replace the image with one that
# holds the hopdenoise binary, and the claim with a ReadWriteMany volume.
apiVersion: batch/v1
kind: Job
metadata:
  name: hopdenoise
spec:
  completionMode: Indexed
  completions: 8
  parallelism: 4
  backoffLimitPerIndex: 2
  podFailurePolicy:
    rules:
      # An eviction is no fault of the shard, which resumes in a new pod.
      - action: Ignore
        onPodConditions:
          - type: DisruptionTarget
      # A bad file or a bad flag would fail again.
      - action: FailIndex
        onExitCodes:
          operator: In
          values: [1, 2]
  template:
    spec:
      restartPolicy: Never
      containers:
        - name: hopdenoise
          image: registry.example.com/hopdenoise
          command: [hopdenoise]
          args:
            - denoise
            - /data/scans
            - /data/clean
            - --resume
            - --shard=$(SHARD)/8
            - --report=/data/parts/$(SHARD).json
          env:
            - name: SHARD
              valueFrom:
                fieldRef:
                  fieldPath: metadata.annotations['batch.kubernetes.io/job-completion-index']
          resources:
            limits:
              cpu: "2"
              memory: 4Gi
          volumeMounts:
            - name: data
              mountPath: /data
      volumes:
        - name: data
          persistentVolumeClaim:
            claimName: scans
