# KEDA reads the group's lag from Kafka itself, and starts no more workers than there are partitions.
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: tingfeng
spec:
  scaleTargetRef:
    name: tingfeng
  minReplicaCount: 1
  maxReplicaCount: 12
  triggers:
    - type: kafka
      metadata:
        bootstrapServers: kafka.kafka.svc:9092
        consumerGroup: tingfeng
        topic: comments
        # Records of lag for each worker.
        lagThreshold: "100000"
        offsetResetPolicy: earliest
        # More workers cannot help a paused topic or a stuck partition.
        excludePersistentLag: "true"
