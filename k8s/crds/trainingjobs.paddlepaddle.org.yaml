# Generated from the Java model by: mvn -Dquick test -Dtest=CrdsTest -Dregenerate
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: trainingjobs.paddlepaddle.org
  annotations: {helm.sh/resource-policy: keep, argocd.argoproj.io/sync-options: 'Prune=false,Delete=false', kustomize.toolkit.fluxcd.io/prune: disabled}
spec:
  group: paddlepaddle.org
  scope: Namespaced
  names:
    kind: TrainingJob
    listKind: TrainingJobList
    plural: trainingjobs
    singular: trainingjob
    shortNames: [tj]
    categories: [coxswain]
  versions:
  - name: v1
    served: true
    storage: true
    subresources:
      status: {}
    additionalPrinterColumns:
    - {name: State, type: string, jsonPath: '.status.conditions[-1:].type'}
    - {name: Restarts, type: integer, jsonPath: .status.coxswain.restarts}
    - {name: Cause, type: string, jsonPath: '.status.conditions[-1:].message'}
    - {name: Age, type: date, jsonPath: .metadata.creationTimestamp}
    schema:
      openAPIV3Schema:
        type: object
        description: A distributed training job.
        properties:
          apiVersion: {type: string}
          kind: {type: string}
          metadata: {type: object}
          spec:
            type: object
            properties:
              image: {description: 'The image of the master, the pservers and the trainers.', type: string}
              host_network: {description: Puts all pods on their nodes' network., type: boolean}
              hostNetwork: {description: Another spelling of host_network., type: boolean}
              port: {description: 'The first port. 7164, by default.', type: integer, format: int32}
              ports_num: {description: 'Ports for dense parameters. 1, by default.', type: integer, format: int32}
              ports_num_for_sparse: {description: 'Ports for sparse parameters. 1, by default.', type: integer, format: int32}
              fault_tolerant: {description: 'Adds a master, replaces failed trainers, and allows their number to change.', type: boolean}
              passes: {description: 'Passes over the data. 1, by default.', type: integer, format: int32}
              volumes:
                description: Volumes of all pods.
                type: array
                items:
                  properties:
                    awsElasticBlockStore:
                      properties:
                        fsType: {type: string}
                        partition: {format: int32, type: integer}
                        readOnly: {type: boolean}
                        volumeID: {type: string}
                      type: object
                    azureDisk:
                      properties:
                        cachingMode: {type: string}
                        diskName: {type: string}
                        diskURI: {type: string}
                        fsType: {type: string}
                        kind: {type: string}
                        readOnly: {type: boolean}
                      type: object
                    azureFile:
                      properties:
                        readOnly: {type: boolean}
                        secretName: {type: string}
                        shareName: {type: string}
                      type: object
                    cephfs:
                      properties:
                        monitors:
                          items: {type: string}
                          type: array
                        path: {type: string}
                        readOnly: {type: boolean}
                        secretFile: {type: string}
                        secretRef:
                          properties:
                            name: {type: string}
                          type: object
                        user: {type: string}
                      type: object
                    cinder:
                      properties:
                        fsType: {type: string}
                        readOnly: {type: boolean}
                        secretRef:
                          properties:
                            name: {type: string}
                          type: object
                        volumeID: {type: string}
                      type: object
                    configMap:
                      properties:
                        defaultMode: {format: int32, type: integer}
                        defaultUser: {format: int64, type: integer}
                        items:
                          items:
                            properties:
                              key: {type: string}
                              mode: {format: int32, type: integer}
                              path: {type: string}
                              user: {format: int64, type: integer}
                            type: object
                          type: array
                        name: {type: string}
                        optional: {type: boolean}
                      type: object
                    csi:
                      properties:
                        driver: {type: string}
                        fsType: {type: string}
                        nodePublishSecretRef:
                          properties:
                            name: {type: string}
                          type: object
                        readOnly: {type: boolean}
                        volumeAttributes:
                          additionalProperties: {type: string}
                          type: object
                      type: object
                    downwardAPI:
                      properties:
                        defaultMode: {format: int32, type: integer}
                        defaultUser: {format: int64, type: integer}
                        items:
                          items:
                            properties:
                              fieldRef:
                                properties:
                                  apiVersion: {type: string}
                                  fieldPath: {type: string}
                                type: object
                              mode: {format: int32, type: integer}
                              path: {type: string}
                              resourceFieldRef:
                                properties:
                                  containerName: {type: string}
                                  divisor: {x-kubernetes-int-or-string: true}
                                  resource: {type: string}
                                type: object
                              user: {format: int64, type: integer}
                            type: object
                          type: array
                      type: object
                    emptyDir:
                      properties:
                        medium: {type: string}
                        mode: {format: int32, type: integer}
                        sizeLimit: {x-kubernetes-int-or-string: true}
                      type: object
                    ephemeral:
                      properties:
                        volumeClaimTemplate:
                          properties:
                            metadata:
                              properties:
                                annotations:
                                  additionalProperties: {type: string}
                                  type: object
                                finalizers:
                                  items: {type: string}
                                  type: array
                                labels:
                                  additionalProperties: {type: string}
                                  type: object
                                name: {type: string}
                                namespace: {type: string}
                              type: object
                            spec:
                              properties:
                                accessModes:
                                  items: {type: string}
                                  type: array
                                dataSource:
                                  properties:
                                    apiGroup: {type: string}
                                    kind: {type: string}
                                    name: {type: string}
                                  type: object
                                dataSourceRef:
                                  properties:
                                    apiGroup: {type: string}
                                    kind: {type: string}
                                    name: {type: string}
                                    namespace: {type: string}
                                  type: object
                                resources:
                                  properties:
                                    limits:
                                      additionalProperties: {x-kubernetes-int-or-string: true}
                                      type: object
                                    requests:
                                      additionalProperties: {x-kubernetes-int-or-string: true}
                                      type: object
                                  type: object
                                selector:
                                  properties:
                                    matchExpressions:
                                      items:
                                        properties:
                                          key: {type: string}
                                          operator: {type: string}
                                          values:
                                            items: {type: string}
                                            type: array
                                        type: object
                                      type: array
                                    matchLabels:
                                      additionalProperties: {type: string}
                                      type: object
                                  type: object
                                storageClassName: {type: string}
                                volumeAttributesClassName: {type: string}
                                volumeMode: {type: string}
                                volumeName: {type: string}
                              type: object
                          type: object
                      type: object
                    fc:
                      properties:
                        fsType: {type: string}
                        lun: {format: int32, type: integer}
                        readOnly: {type: boolean}
                        targetWWNs:
                          items: {type: string}
                          type: array
                        wwids:
                          items: {type: string}
                          type: array
                      type: object
                    flexVolume:
                      properties:
                        driver: {type: string}
                        fsType: {type: string}
                        options:
                          additionalProperties: {type: string}
                          type: object
                        readOnly: {type: boolean}
                        secretRef:
                          properties:
                            name: {type: string}
                          type: object
                      type: object
                    flocker:
                      properties:
                        datasetName: {type: string}
                        datasetUUID: {type: string}
                      type: object
                    gcePersistentDisk:
                      properties:
                        fsType: {type: string}
                        partition: {format: int32, type: integer}
                        pdName: {type: string}
                        readOnly: {type: boolean}
                      type: object
                    gitRepo:
                      properties:
                        directory: {type: string}
                        repository: {type: string}
                        revision: {type: string}
                      type: object
                    glusterfs:
                      properties:
                        endpoints: {type: string}
                        path: {type: string}
                        readOnly: {type: boolean}
                      type: object
                    hostPath:
                      properties:
                        path: {type: string}
                        type: {type: string}
                      type: object
                    image:
                      properties:
                        pullPolicy: {type: string}
                        reference: {type: string}
                      type: object
                    iscsi:
                      properties:
                        chapAuthDiscovery: {type: boolean}
                        chapAuthSession: {type: boolean}
                        fsType: {type: string}
                        initiatorName: {type: string}
                        iqn: {type: string}
                        iscsiInterface: {type: string}
                        lun: {format: int32, type: integer}
                        portals:
                          items: {type: string}
                          type: array
                        readOnly: {type: boolean}
                        secretRef:
                          properties:
                            name: {type: string}
                          type: object
                        targetPortal: {type: string}
                      type: object
                    name: {type: string}
                    nfs:
                      properties:
                        path: {type: string}
                        readOnly: {type: boolean}
                        server: {type: string}
                      type: object
                    persistentVolumeClaim:
                      properties:
                        claimName: {type: string}
                        readOnly: {type: boolean}
                      type: object
                    photonPersistentDisk:
                      properties:
                        fsType: {type: string}
                        pdID: {type: string}
                      type: object
                    portworxVolume:
                      properties:
                        fsType: {type: string}
                        readOnly: {type: boolean}
                        volumeID: {type: string}
                      type: object
                    projected:
                      properties:
                        defaultMode: {format: int32, type: integer}
                        defaultUser: {format: int64, type: integer}
                        sources:
                          items:
                            properties:
                              clusterTrustBundle:
                                properties:
                                  labelSelector:
                                    properties:
                                      matchExpressions:
                                        items:
                                          properties:
                                            key: {type: string}
                                            operator: {type: string}
                                            values:
                                              items: {type: string}
                                              type: array
                                          type: object
                                        type: array
                                      matchLabels:
                                        additionalProperties: {type: string}
                                        type: object
                                    type: object
                                  name: {type: string}
                                  optional: {type: boolean}
                                  path: {type: string}
                                  signerName: {type: string}
                                  user: {format: int64, type: integer}
                                type: object
                              configMap:
                                properties:
                                  items:
                                    items:
                                      properties:
                                        key: {type: string}
                                        mode: {format: int32, type: integer}
                                        path: {type: string}
                                        user: {format: int64, type: integer}
                                      type: object
                                    type: array
                                  name: {type: string}
                                  optional: {type: boolean}
                                type: object
                              downwardAPI:
                                properties:
                                  items:
                                    items:
                                      properties:
                                        fieldRef:
                                          properties:
                                            apiVersion: {type: string}
                                            fieldPath: {type: string}
                                          type: object
                                        mode: {format: int32, type: integer}
                                        path: {type: string}
                                        resourceFieldRef:
                                          properties:
                                            containerName: {type: string}
                                            divisor: {x-kubernetes-int-or-string: true}
                                            resource: {type: string}
                                          type: object
                                        user: {format: int64, type: integer}
                                      type: object
                                    type: array
                                type: object
                              podCertificate:
                                properties:
                                  certificateChainPath: {type: string}
                                  credentialBundlePath: {type: string}
                                  keyPath: {type: string}
                                  keyType: {type: string}
                                  maxExpirationSeconds: {format: int32, type: integer}
                                  signerName: {type: string}
                                  user: {format: int64, type: integer}
                                  userAnnotations:
                                    additionalProperties: {type: string}
                                    type: object
                                type: object
                              secret:
                                properties:
                                  items:
                                    items:
                                      properties:
                                        key: {type: string}
                                        mode: {format: int32, type: integer}
                                        path: {type: string}
                                        user: {format: int64, type: integer}
                                      type: object
                                    type: array
                                  name: {type: string}
                                  optional: {type: boolean}
                                type: object
                              serviceAccountToken:
                                properties:
                                  audience: {type: string}
                                  expirationSeconds: {format: int64, type: integer}
                                  path: {type: string}
                                  user: {format: int64, type: integer}
                                type: object
                            type: object
                          type: array
                      type: object
                    quobyte:
                      properties:
                        group: {type: string}
                        readOnly: {type: boolean}
                        registry: {type: string}
                        tenant: {type: string}
                        user: {type: string}
                        volume: {type: string}
                      type: object
                    rbd:
                      properties:
                        fsType: {type: string}
                        image: {type: string}
                        keyring: {type: string}
                        monitors:
                          items: {type: string}
                          type: array
                        pool: {type: string}
                        readOnly: {type: boolean}
                        secretRef:
                          properties:
                            name: {type: string}
                          type: object
                        user: {type: string}
                      type: object
                    scaleIO:
                      properties:
                        fsType: {type: string}
                        gateway: {type: string}
                        protectionDomain: {type: string}
                        readOnly: {type: boolean}
                        secretRef:
                          properties:
                            name: {type: string}
                          type: object
                        sslEnabled: {type: boolean}
                        storageMode: {type: string}
                        storagePool: {type: string}
                        system: {type: string}
                        volumeName: {type: string}
                      type: object
                    secret:
                      properties:
                        defaultMode: {format: int32, type: integer}
                        defaultUser: {format: int64, type: integer}
                        items:
                          items:
                            properties:
                              key: {type: string}
                              mode: {format: int32, type: integer}
                              path: {type: string}
                              user: {format: int64, type: integer}
                            type: object
                          type: array
                        optional: {type: boolean}
                        secretName: {type: string}
                      type: object
                    storageos:
                      properties:
                        fsType: {type: string}
                        readOnly: {type: boolean}
                        secretRef:
                          properties:
                            name: {type: string}
                          type: object
                        volumeName: {type: string}
                        volumeNamespace: {type: string}
                      type: object
                    vsphereVolume:
                      properties:
                        fsType: {type: string}
                        storagePolicyID: {type: string}
                        storagePolicyName: {type: string}
                        volumePath: {type: string}
                      type: object
                  type: object
              VolumeMounts:
                description: Mounts of the master, pservers and trainers.
                type: array
                items:
                  properties:
                    bindMountOptions:
                      items: {type: string}
                      type: array
                    mountPath: {type: string}
                    mountPropagation: {type: string}
                    name: {type: string}
                    readOnly: {type: boolean}
                    recursiveReadOnly: {type: string}
                    subPath: {type: string}
                    subPathExpr: {type: string}
                  type: object
              volumeMounts:
                description: Another spelling of VolumeMounts.
                type: array
                items:
                  properties:
                    bindMountOptions:
                      items: {type: string}
                      type: array
                    mountPath: {type: string}
                    mountPropagation: {type: string}
                    name: {type: string}
                    readOnly: {type: boolean}
                    recursiveReadOnly: {type: string}
                    subPath: {type: string}
                    subPathExpr: {type: string}
                  type: object
              imagePullSecrets:
                description: Secrets for pulling the images.
                type: array
                items:
                  properties:
                    name: {type: string}
                  type: object
              schedulerName: {description: The scheduler of all pods., type: string}
              mountPath: {description: 'Accepted, and has no effect.', type: string}
              master:
                description: Hands out tasks in a fault-tolerant job.
                type: object
                properties:
                  etcd-endpoint: {description: 'An etcd that this job alone uses, as host:port. By default the master has its own.', type: string}
                  resources:
                    description: Of the master's container.
                    properties:
                      claims:
                        items:
                          properties:
                            name: {type: string}
                            request: {type: string}
                          type: object
                        type: array
                      limits:
                        additionalProperties: {x-kubernetes-int-or-string: true}
                        type: object
                      requests:
                        additionalProperties: {x-kubernetes-int-or-string: true}
                        type: object
                    type: object
                  replicaSpec: {description: 'Accepted, and has no effect.', type: object, x-kubernetes-preserve-unknown-fields: true}
              pserver:
                description: The parameter servers.
                type: object
                properties:
                  min-instance: {description: How many pservers., type: integer, format: int32}
                  max-instance: {description: 'Accepted, and has no effect.', type: integer, format: int32}
                  resources:
                    description: Of each pserver.
                    properties:
                      claims:
                        items:
                          properties:
                            name: {type: string}
                            request: {type: string}
                          type: object
                        type: array
                      limits:
                        additionalProperties: {x-kubernetes-int-or-string: true}
                        type: object
                      requests:
                        additionalProperties: {x-kubernetes-int-or-string: true}
                        type: object
                    type: object
                  replicaSpec: {description: 'Accepted, and has no effect.', type: object, x-kubernetes-preserve-unknown-fields: true}
              trainer:
                description: The trainers.
                type: object
                properties:
                  entrypoint: {description: The shell command that trains., type: string}
                  workspace: {description: The directory in which it runs., type: string}
                  etcd-endpoint: {description: 'As under master, which wins.', type: string}
                  passes: {description: 'Accepted, and has no effect. Use spec.passes.', type: integer, format: int32}
                  min-instance: {description: 'How many trainers the job starts with, and never has fewer than.', type: integer, format: int32}
                  max-instance: {description: 'How many the autoscaler may give it. min-instance, by default.', type: integer, format: int32}
                  resources:
                    description: Of each trainer.
                    properties:
                      claims:
                        items:
                          properties:
                            name: {type: string}
                            request: {type: string}
                          type: object
                        type: array
                      limits:
                        additionalProperties: {x-kubernetes-int-or-string: true}
                        type: object
                      requests:
                        additionalProperties: {x-kubernetes-int-or-string: true}
                        type: object
                    type: object
                  replicaSpec: {description: 'Accepted, and has no effect.', type: object, x-kubernetes-preserve-unknown-fields: true}
              runPolicy:
                description: Limits on the job's life, and what follows it.
                default: {}
                x-kubernetes-validations:
                - {rule: 'has(self.managedBy) ? has(oldSelf.managedBy) && self.managedBy == oldSelf.managedBy : !has(oldSelf.managedBy)', message: 'managedBy cannot be changed, added or removed; create a new job instead'}
                type: object
                properties:
                  cleanPodPolicy: {description: 'Which pods go when the job ends: None, Running or All.', type: string}
                  ttlSecondsAfterFinished: {description: Deletes the job this long after it ends., type: integer, format: int32}
                  activeDeadlineSeconds: {description: Fails the job this long after it starts or resumes., type: integer, format: int64}
                  backoffLimit: {description: How many failed pods are replaced before the job fails., type: integer, format: int32}
                  suspend: {description: 'Deletes all pods, until it is false again.', default: false, type: boolean}
                  managedBy:
                    description: The controller that runs the job.
                    x-kubernetes-validations:
                    - {rule: self == 'kubeflow.org/training-operator' || self == 'kueue.x-k8s.io/multikueue', message: 'use kubeflow.org/training-operator or kueue.x-k8s.io/multikueue, or leave managedBy out'}
                    type: string
                  schedulingPolicy:
                    description: For the gang scheduler, if the operator has one.
                    type: object
                    properties:
                      minAvailable: {description: 'How many pods must fit before any is placed. All, by default.', type: integer, format: int32}
                      queue:
                        description: Volcano's queue.
                        x-kubernetes-validations:
                        - {rule: self == oldSelf, message: queue cannot be changed; create a new job instead}
                        type: string
                      minResources:
                        description: What must be free. By default, what minAvailable pods request.
                        type: object
                        additionalProperties: {x-kubernetes-int-or-string: true}
                      priorityClass: {description: 'The group''s PriorityClass, for Volcano.', type: string}
                      scheduleTimeoutSeconds: {description: How long scheduler-plugins holds places for a partial group., type: integer, format: int32}
              cleanPodPolicy: {description: 'As in runPolicy, which wins.', type: string}
              ttlSecondsAfterFinished: {description: 'As in runPolicy, which wins.', type: integer, format: int32}
              activeDeadlineSeconds: {description: 'As in runPolicy, which wins.', type: integer, format: int64}
              backoffLimit: {description: 'As in runPolicy, which wins.', type: integer, format: int32}
          status:
            type: object
            properties:
              phase: {description: 'creating, running, scaling, succeeded or failed. Empty while suspended.', type: string}
              reason: {description: Why the job is in that phase., type: string}
              replica_statuses:
                description: How each role stands.
                type: array
                items:
                  type: object
                  properties:
                    training_resource_type: {description: 'master, pserver or trainer.', type: string}
                    state: {description: 'starting, running, succeeded or failed.', type: string}
                    resource_states:
                      description: How many replicas are in each state.
                      type: object
                      additionalProperties: {type: integer, format: int32}
              scale_records:
                description: What the autoscaler did.
                type: object
                properties:
                  ScaleRecords:
                    description: The last ten changes, oldest first.
                    type: array
                    items:
                      type: object
                      properties:
                        scaleTimestamp: {type: string, format: date-time}
                        additional: {description: 'Trainers added, or taken away if negative.', type: integer, format: int32}
                        status: {description: 'Unknown while the job is scaling to this size, then True.', type: string}
                        reason: {type: string}
              conditions:
                description: The last entry is the job's state, and its message the present cause.
                type: array
                items:
                  type: object
                  properties:
                    type: {description: 'Created, Running, Restarting, Suspended, Succeeded or Failed.', type: string}
                    status: {description: True or False., type: string}
                    reason: {type: string}
                    message: {type: string}
                    lastUpdateTime: {type: string, format: date-time}
                    lastTransitionTime: {type: string, format: date-time}
                  required: [type, status]
              replicaStatuses:
                description: Counts of pods, by role.
                type: object
                additionalProperties:
                  type: object
                  properties:
                    active: {type: integer, format: int32}
                    succeeded: {type: integer, format: int32}
                    failed: {type: integer, format: int32}
                    selector: {description: 'Selects the role''s pods, for autoscalers.', type: string}
                    labelSelector:
                      description: Not used.
                      properties:
                        matchExpressions:
                          items:
                            properties:
                              key: {type: string}
                              operator: {type: string}
                              values:
                                items: {type: string}
                                type: array
                            type: object
                          type: array
                        matchLabels:
                          additionalProperties: {type: string}
                          type: object
                      type: object
              startTime: {description: 'When the job was started, or last resumed.', type: string, format: date-time}
              completionTime: {description: When the job succeeded or failed., type: string, format: date-time}
              lastReconcileTime: {description: Written by Kubeflow Training Operator only., type: string, format: date-time}
              coxswain:
                description: Coxswain's records, from which it carries on after a crash.
                type: object
                properties:
                  reason: {description: 'The code of the job''s present cause, such as DeadlineExceeded.', type: string}
                  restarts: {description: 'The sum of replacements, gang restarts and container restarts.', type: integer, format: int32}
                  retries: {description: Failures charged to backoffLimit., type: integer, format: int32}
                  replacements: {description: 'Replacements and gang restarts, charged or not.', type: integer, format: int32}
                  containerRestarts: {description: Container restarts in pods that have since ended or been replaced., type: integer, format: int32}
                  containerExits: {description: Container exits that a kubelet retried. Each was added to the history., type: integer, format: int32}
                  evictions: {description: Evictions for node pressure that cost no retry., type: integer, format: int32}
                  rejections: {description: 'Pods that a kubelet rejected or lost in a reboot, and that cost no retry.', type: integer, format: int32}
                  started: {description: 'The job has run, or has had a pod for every replica.', type: boolean}
                  released: {description: 'The job could not start, so its live pods are deleted whatever cleanPodPolicy says.', type: boolean}
                  stopped: {description: 'A deadline or a stall ended the job, so its live pods are stopped even under None.', type: boolean}
                  service: {description: 'The coxswain.io/service setting, fixed when the job starts.', type: string}
                  recovery:
                    description: Which roles restart together, fixed when the job starts.
                    type: object
                    properties:
                      gang:
                        description: The roles whose loss restarts the whole job. The others restart alone.
                        type: array
                        items: {type: string}
                      source: {description: 'What chose them: auto, setting, or adopted for a job that was found running.', type: string}
                  restart:
                    description: Whether they restart in place, fixed when the job starts.
                    type: object
                    properties:
                      setting: {description: The coxswain.io/restart setting that the job started with., type: string}
                      fallback: {description: Why the job gets new pods although that is in-place., type: string}
                  attempt:
                    description: The current attempt. A gang restart or a suspension begins the next.
                    type: object
                    properties:
                      number: {description: Counted from 0., type: integer, format: int32}
                      startTime: {description: When its first pod was created., type: string, format: date-time}
                      requested:
                        description: Gang members that may have been given a pod, so that its loss is noticed.
                        type: object
                        additionalProperties: {type: string}
                      launched:
                        description: Replicas that have a pod, so that a pod which vanishes is noticed.
                        type: object
                        additionalProperties: {type: string}
                      ran:
                        description: Replicas that have run.
                        type: object
                        additionalProperties: {type: string}
                      underWay: {description: 'Every replica has run, so start-timeout no longer applies.', type: boolean}
                      succeeded:
                        description: Replicas that have succeeded, and do not run again.
                        type: object
                        additionalProperties: {type: string}
                      failed:
                        description: Replicas that failed and are not being replaced.
                        type: object
                        additionalProperties: {type: string}
                      replaced:
                        description: Replicas that have had more than one pod, or a container restart.
                        type: object
                        additionalProperties:
                          type: object
                          properties:
                            generation: {description: Pods of a lower generation are retired., type: integer, format: int32}
                            delay:
                              description: Set if the last pod failed or was disrupted.
                              type: object
                              properties:
                                streak: {description: Restarts in a row., type: integer, format: int32}
                                until: {type: string, format: date-time}
                            quickFailures: {description: Failures in a row with no progress between them., type: integer, format: int32}
                            exitsSeen: {description: How many container exits of the current pod have been recorded., type: integer, format: int32}
                            initExitsSeen: {description: The same for its init containers., type: integer, format: int32}
                            failed: {description: 'The last pod failed by itself, and was not disrupted.', type: boolean}
                      delay:
                        description: Set if the attempt follows a gang restart.
                        type: object
                        properties:
                          streak: {description: Restarts in a row., type: integer, format: int32}
                          until: {type: string, format: date-time}
                      refundable: {description: 'That restart cost a retry, which is given back if a disruption explains it.', type: boolean}
                      held:
                        description: A failure that will end the job, unless a disruption explains it.
                        type: object
                        properties:
                          since: {type: string, format: date-time}
                          failedAt: {type: string, format: date-time}
                          pod: {type: string}
                          node: {type: string}
                          reason: {type: string}
                          cause: {type: string}
                          retryable: {type: boolean}
                          memberDisrupted: {description: 'A disruption of a gang member counts as a failure, so no success outranks it.', type: boolean}
                          victim: {description: 'The pod only lost a peer, so a peer''s own failure outranks this one.', type: boolean}
                          culprit: {description: 'The pod''s log shows that the failure was its own, so no stall explains it.', type: boolean}
                      quickFailures: {description: Failures of the gang in a row with no progress between them., type: integer, format: int32}
                      decidedAt: {description: When the replicas that decide success succeeded., type: string, format: date-time}
                      previousSize: {description: How many training replicas had a pod in the previous attempt., type: integer, format: int32}
                      lateRestart: {description: Set if a pod was replaced because it did not restart in place in time., type: string}
                  history:
                    description: The last ten restarts, oldest first.
                    type: array
                    items:
                      type: object
                      properties:
                        time: {type: string, format: date-time}
                        pod: {type: string}
                        node: {type: string}
                        reason: {description: 'The code of the cause, such as Preempted.', type: string}
                        cause: {type: string}
                        attempt: {description: The attempt in which the pod ended., type: integer, format: int32}
                        charged: {description: Whether it cost a retry., type: boolean}
                        container: {description: Set if the kubelet restarted this container in its pod., type: string}
                        error: {description: 'The failure in short, without its pod, such as KeyError at train.py:43.', type: string}
                        at:
                          description: How far training had got, under coxswain.io/progress.
                          type: object
                          properties:
                            step: {type: integer, format: int64}
                            epoch: {description: Set if the steps are counted within an epoch that the program names., type: integer, format: int32}
                        repeats: {description: How often the same error had come at the same step just before., type: integer, format: int32}
                        attemptStartTime: {description: When the attempt in which the pod ended began., type: string, format: date-time}
                  missingNodes:
                    description: Nodes that the job's pods name and that do not exist, with when that was first seen.
                    type: object
                    additionalProperties: {type: string, format: date-time}
                  peersStoppedAt: {description: Since when the only pods left of the previous attempt have been on lost nodes., type: string, format: date-time}
                  awaitedNodes:
                    description: Lost nodes that the job waits for until somebody confirms that they are off. At most ten.
                    type: array
                    items: {type: string}
                  badNodes:
                    description: Set once a failure has begun on a node.
                    type: object
                    properties:
                      avoided:
                        description: The nodes that new pods avoid, under coxswain.io/avoid-node-after.
                        type: array
                        items: {type: string}
                      failures:
                        description: The evidence, with the latest last. At most 64 entries.
                        type: array
                        items:
                          type: object
                          properties:
                            node: {type: string}
                            pod: {type: string}
                            reason: {type: string}
                            error: {type: string}
                            count: {type: integer, format: int32}
                            attempt: {description: No later attempt is included in the count., type: integer, format: int32}
                  warnings:
                    description: Faults in the manifest or the training that do not stop the job.
                    type: array
                    items: {type: string}
                  scale:
                    description: Set once the autoscaler has resized the job.
                    type: object
                    properties:
                      replicas: {description: 'The size that the autoscaler chose. Unset until it has, and after a suspension.', type: integer, format: int32}
                      history:
                        description: The last ten changes, oldest first.
                        type: array
                        items:
                          type: object
                          properties:
                            time: {type: string, format: date-time}
                            from: {type: integer, format: int32}
                            to: {type: integer, format: int32}
                            reason: {type: string}
                  progress:
                    description: Set once a step has been seen in the logs, under coxswain.io/progress.
                    type: object
                    properties:
                      step: {description: The latest step that the program has logged., type: integer, format: int64}
                      total: {description: 'The step at which that count ends, if the program says.', type: integer, format: int64}
                      epoch: {description: Set if the steps are counted within an epoch that the program names., type: integer, format: int32}
                      lastEpoch: {description: 'The number of the last epoch, if the program says.', type: integer, format: int32}
                      stepsPerSecond: {description: The recent rate. It is unset once the run that reached this step has ended., type: number}
                      lossNanSince: {description: The step since which the loss has been NaN., type: integer, format: int64}
                      time: {description: When this was recorded., type: string, format: date-time}
                    required: [time]
                  finishedGeneration: {description: The metadata.generation with which the job finished., type: integer, format: int64}
                  suspensions:
                    description: The last ten suspensions, oldest first.
                    type: array
                    items:
                      type: object
                      properties:
                        time: {type: string, format: date-time}
                        resumeTime: {description: Unset while the job is suspended., type: string, format: date-time}
                        attempt: {description: The job's attempt when it was suspended., type: integer, format: int32}
                        attemptStartTime: {description: When that attempt began. Unset if it had no pod yet., type: string, format: date-time}
                  podAtFault: {description: 'The pod that made the job fail, if one did.', type: string}
                  result: {description: What the replica that decides success wrote to its termination log., type: string}
                  resultIndex: {description: The index of that replica., type: integer, format: int32}
                  snapshot: {description: 'The spec of the object that the job refers to, as JSON, as it was first read.', type: string}
                x-kubernetes-map-type: atomic
