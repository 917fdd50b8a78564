# Generated from the Java model by: mvn -Dquick test -Dtest=CrdsTest -Dregenerate
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: trainjobs.trainer.kubeflow.org
  annotations: {helm.sh/resource-policy: keep, argocd.argoproj.io/sync-options: 'Prune=false,Delete=false', kustomize.toolkit.fluxcd.io/prune: disabled}
spec:
  group: trainer.kubeflow.org
  scope: Namespaced
  names:
    kind: TrainJob
    listKind: TrainJobList
    plural: trainjobs
    singular: trainjob
    categories: [coxswain]
  versions:
  - name: v1alpha1
    served: true
    storage: true
    subresources:
      status: {}
    additionalPrinterColumns:
    - {name: State, type: string, jsonPath: .status.coxswain.job.state}
    - {name: Restarts, type: integer, jsonPath: .status.coxswain.restarts}
    - {name: Cause, type: string, jsonPath: '.status.coxswain.job.conditions[-1:].message'}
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
              runtimeRef:
                description: The runtime that the job starts from.
                x-kubernetes-validations:
                - {rule: self == oldSelf, message: runtimeRef cannot be changed; create a new job instead}
                type: object
                properties:
                  name: {description: The runtime's name., type: string}
                  apiGroup: {description: The runtime's API group., default: trainer.kubeflow.org, type: string}
                  kind: {description: 'ClusterTrainingRuntime, or TrainingRuntime for one in the job''s namespace.', default: ClusterTrainingRuntime, type: string}
                required: [name]
              trainer:
                description: What replaces the runtime's settings for the pods that train.
                x-kubernetes-validations:
                - {rule: self == oldSelf, message: trainer cannot be changed; create a new job instead}
                type: object
                properties:
                  image: {type: string}
                  command:
                    type: array
                    items: {type: string}
                  args:
                    type: array
                    items: {type: string}
                  env:
                    description: Merged with the runtime's, by name.
                    x-kubernetes-list-type: map
                    x-kubernetes-list-map-keys: [name]
                    type: array
                    items:
                      properties:
                        name: {type: string}
                        value: {type: string}
                        valueFrom:
                          properties:
                            configMapKeyRef:
                              properties:
                                key: {type: string}
                                name: {type: string}
                                optional: {type: boolean}
                              type: object
                            fieldRef:
                              properties:
                                apiVersion: {type: string}
                                fieldPath: {type: string}
                              type: object
                            fileKeyRef:
                              properties:
                                key: {type: string}
                                optional: {type: boolean}
                                path: {type: string}
                                volumeName: {type: string}
                              type: object
                            resourceFieldRef:
                              properties:
                                containerName: {type: string}
                                divisor: {x-kubernetes-int-or-string: true}
                                resource: {type: string}
                              type: object
                            secretKeyRef:
                              properties:
                                key: {type: string}
                                name: {type: string}
                                optional: {type: boolean}
                              type: object
                          type: object
                      type: object
                      required: [name]
                  numNodes: {description: How many pods train., type: integer, format: int32}
                  numProcPerNode: {description: 'Processes in each pod. Under torch also auto, cpu or gpu.', x-kubernetes-int-or-string: true}
                  resourcesPerNode:
                    description: Merged with the runtime's, by resource.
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
              initializer:
                description: What the runtime's initializers fetch.
                x-kubernetes-validations:
                - {rule: self == oldSelf, message: initializer cannot be changed; create a new job instead}
                type: object
                properties:
                  dataset:
                    type: object
                    properties:
                      storageUri: {description: Becomes the variable STORAGE_URI., type: string}
                      env:
                        description: Merged with the runtime's, by name.
                        x-kubernetes-list-type: map
                        x-kubernetes-list-map-keys: [name]
                        type: array
                        items:
                          properties:
                            name: {type: string}
                            value: {type: string}
                            valueFrom:
                              properties:
                                configMapKeyRef:
                                  properties:
                                    key: {type: string}
                                    name: {type: string}
                                    optional: {type: boolean}
                                  type: object
                                fieldRef:
                                  properties:
                                    apiVersion: {type: string}
                                    fieldPath: {type: string}
                                  type: object
                                fileKeyRef:
                                  properties:
                                    key: {type: string}
                                    optional: {type: boolean}
                                    path: {type: string}
                                    volumeName: {type: string}
                                  type: object
                                resourceFieldRef:
                                  properties:
                                    containerName: {type: string}
                                    divisor: {x-kubernetes-int-or-string: true}
                                    resource: {type: string}
                                  type: object
                                secretKeyRef:
                                  properties:
                                    key: {type: string}
                                    name: {type: string}
                                    optional: {type: boolean}
                                  type: object
                              type: object
                          type: object
                          required: [name]
                      secretRef:
                        description: A Secret whose keys become variables.
                        properties:
                          name: {type: string}
                        type: object
                  model:
                    type: object
                    properties:
                      storageUri: {description: Becomes the variable STORAGE_URI., type: string}
                      env:
                        description: Merged with the runtime's, by name.
                        x-kubernetes-list-type: map
                        x-kubernetes-list-map-keys: [name]
                        type: array
                        items:
                          properties:
                            name: {type: string}
                            value: {type: string}
                            valueFrom:
                              properties:
                                configMapKeyRef:
                                  properties:
                                    key: {type: string}
                                    name: {type: string}
                                    optional: {type: boolean}
                                  type: object
                                fieldRef:
                                  properties:
                                    apiVersion: {type: string}
                                    fieldPath: {type: string}
                                  type: object
                                fileKeyRef:
                                  properties:
                                    key: {type: string}
                                    optional: {type: boolean}
                                    path: {type: string}
                                    volumeName: {type: string}
                                  type: object
                                resourceFieldRef:
                                  properties:
                                    containerName: {type: string}
                                    divisor: {x-kubernetes-int-or-string: true}
                                    resource: {type: string}
                                  type: object
                                secretKeyRef:
                                  properties:
                                    key: {type: string}
                                    name: {type: string}
                                    optional: {type: boolean}
                                  type: object
                              type: object
                          type: object
                          required: [name]
                      secretRef:
                        description: A Secret whose keys become variables.
                        properties:
                          name: {type: string}
                        type: object
              runtimePatches:
                description: Changes to the runtime's pods, applied in order.
                x-kubernetes-list-type: map
                x-kubernetes-list-map-keys: [manager]
                type: array
                items:
                  type: object
                  properties:
                    manager: {description: Who wrote the patch., type: string}
                    time: {type: string, format: date-time}
                    trainingRuntimeSpec:
                      type: object
                      properties:
                        template:
                          type: object
                          properties:
                            metadata:
                              type: object
                              properties:
                                name: {type: string}
                                namespace: {type: string}
                                labels:
                                  type: object
                                  additionalProperties: {type: string}
                                annotations:
                                  type: object
                                  additionalProperties: {type: string}
                            spec:
                              type: object
                              properties:
                                replicatedJobs:
                                  description: By the name of the runtime's entry.
                                  x-kubernetes-list-type: map
                                  x-kubernetes-list-map-keys: [name]
                                  type: array
                                  items:
                                    type: object
                                    properties:
                                      name: {description: The entry to patch., type: string}
                                      template:
                                        type: object
                                        properties:
                                          metadata:
                                            type: object
                                            properties:
                                              name: {type: string}
                                              namespace: {type: string}
                                              labels:
                                                type: object
                                                additionalProperties: {type: string}
                                              annotations:
                                                type: object
                                                additionalProperties: {type: string}
                                          spec:
                                            type: object
                                            properties:
                                              template:
                                                type: object
                                                properties:
                                                  metadata:
                                                    type: object
                                                    properties:
                                                      name: {type: string}
                                                      namespace: {type: string}
                                                      labels:
                                                        type: object
                                                        additionalProperties: {type: string}
                                                      annotations:
                                                        type: object
                                                        additionalProperties: {type: string}
                                                  spec:
                                                    type: object
                                                    properties:
                                                      nodeSelector:
                                                        type: object
                                                        additionalProperties: {type: string}
                                                      affinity:
                                                        description: Merged.
                                                        properties:
                                                          nodeAffinity:
                                                            properties:
                                                              preferredDuringSchedulingIgnoredDuringExecution:
                                                                items:
                                                                  properties:
                                                                    preference:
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
                                                                        matchFields:
                                                                          items:
                                                                            properties:
                                                                              key: {type: string}
                                                                              operator: {type: string}
                                                                              values:
                                                                                items: {type: string}
                                                                                type: array
                                                                            type: object
                                                                          type: array
                                                                      type: object
                                                                    weight: {format: int32, type: integer}
                                                                  type: object
                                                                type: array
                                                              requiredDuringSchedulingIgnoredDuringExecution:
                                                                properties:
                                                                  nodeSelectorTerms:
                                                                    items:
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
                                                                        matchFields:
                                                                          items:
                                                                            properties:
                                                                              key: {type: string}
                                                                              operator: {type: string}
                                                                              values:
                                                                                items: {type: string}
                                                                                type: array
                                                                            type: object
                                                                          type: array
                                                                      type: object
                                                                    type: array
                                                                type: object
                                                            type: object
                                                          podAffinity:
                                                            properties:
                                                              preferredDuringSchedulingIgnoredDuringExecution:
                                                                items:
                                                                  properties:
                                                                    podAffinityTerm:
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
                                                                        matchLabelKeys:
                                                                          items: {type: string}
                                                                          type: array
                                                                        mismatchLabelKeys:
                                                                          items: {type: string}
                                                                          type: array
                                                                        namespaceSelector:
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
                                                                        namespaces:
                                                                          items: {type: string}
                                                                          type: array
                                                                        topologyKey: {type: string}
                                                                      type: object
                                                                    weight: {format: int32, type: integer}
                                                                  type: object
                                                                type: array
                                                              requiredDuringSchedulingIgnoredDuringExecution:
                                                                items:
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
                                                                    matchLabelKeys:
                                                                      items: {type: string}
                                                                      type: array
                                                                    mismatchLabelKeys:
                                                                      items: {type: string}
                                                                      type: array
                                                                    namespaceSelector:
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
                                                                    namespaces:
                                                                      items: {type: string}
                                                                      type: array
                                                                    topologyKey: {type: string}
                                                                  type: object
                                                                type: array
                                                            type: object
                                                          podAntiAffinity:
                                                            properties:
                                                              preferredDuringSchedulingIgnoredDuringExecution:
                                                                items:
                                                                  properties:
                                                                    podAffinityTerm:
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
                                                                        matchLabelKeys:
                                                                          items: {type: string}
                                                                          type: array
                                                                        mismatchLabelKeys:
                                                                          items: {type: string}
                                                                          type: array
                                                                        namespaceSelector:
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
                                                                        namespaces:
                                                                          items: {type: string}
                                                                          type: array
                                                                        topologyKey: {type: string}
                                                                      type: object
                                                                    weight: {format: int32, type: integer}
                                                                  type: object
                                                                type: array
                                                              requiredDuringSchedulingIgnoredDuringExecution:
                                                                items:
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
                                                                    matchLabelKeys:
                                                                      items: {type: string}
                                                                      type: array
                                                                    mismatchLabelKeys:
                                                                      items: {type: string}
                                                                      type: array
                                                                    namespaceSelector:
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
                                                                    namespaces:
                                                                      items: {type: string}
                                                                      type: array
                                                                    topologyKey: {type: string}
                                                                  type: object
                                                                type: array
                                                            type: object
                                                        type: object
                                                      tolerations:
                                                        description: Replace the runtime's.
                                                        type: array
                                                        items:
                                                          properties:
                                                            effect: {type: string}
                                                            key: {type: string}
                                                            operator: {type: string}
                                                            tolerationSeconds: {format: int64, type: integer}
                                                            value: {type: string}
                                                          type: object
                                                      schedulingGates:
                                                        description: Merged by name.
                                                        type: array
                                                        items:
                                                          properties:
                                                            name: {type: string}
                                                          type: object
                                                      serviceAccountName: {type: string}
                                                      volumes:
                                                        description: Each replaces the one of its name.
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
                                                      imagePullSecrets:
                                                        description: Merged by name.
                                                        type: array
                                                        items:
                                                          properties:
                                                            name: {type: string}
                                                          type: object
                                                      securityContext:
                                                        description: Merged.
                                                        properties:
                                                          appArmorProfile:
                                                            properties:
                                                              localhostProfile: {type: string}
                                                              type: {type: string}
                                                            type: object
                                                          fsGroup: {format: int64, type: integer}
                                                          fsGroupChangePolicy: {type: string}
                                                          runAsGroup: {format: int64, type: integer}
                                                          runAsNonRoot: {type: boolean}
                                                          runAsUser: {format: int64, type: integer}
                                                          seLinuxChangePolicy: {type: string}
                                                          seLinuxOptions:
                                                            properties:
                                                              level: {type: string}
                                                              role: {type: string}
                                                              type: {type: string}
                                                              user: {type: string}
                                                            type: object
                                                          seccompProfile:
                                                            properties:
                                                              localhostProfile: {type: string}
                                                              type: {type: string}
                                                            type: object
                                                          supplementalGroups:
                                                            items: {format: int64, type: integer}
                                                            type: array
                                                          supplementalGroupsPolicy: {type: string}
                                                          sysctls:
                                                            items:
                                                              properties:
                                                                name: {type: string}
                                                                value: {type: string}
                                                              type: object
                                                            type: array
                                                          windowsOptions:
                                                            properties:
                                                              gmsaCredentialSpec: {type: string}
                                                              gmsaCredentialSpecName: {type: string}
                                                              hostProcess: {type: boolean}
                                                              runAsUserName: {type: string}
                                                            type: object
                                                        type: object
                                                      terminationGracePeriodSeconds: {type: integer, format: int64}
                                                      containers:
                                                        type: array
                                                        items:
                                                          type: object
                                                          properties:
                                                            name: {description: The container to patch., type: string}
                                                            env:
                                                              description: Merged by name.
                                                              type: array
                                                              items:
                                                                properties:
                                                                  name: {type: string}
                                                                  value: {type: string}
                                                                  valueFrom:
                                                                    properties:
                                                                      configMapKeyRef:
                                                                        properties:
                                                                          key: {type: string}
                                                                          name: {type: string}
                                                                          optional: {type: boolean}
                                                                        type: object
                                                                      fieldRef:
                                                                        properties:
                                                                          apiVersion: {type: string}
                                                                          fieldPath: {type: string}
                                                                        type: object
                                                                      fileKeyRef:
                                                                        properties:
                                                                          key: {type: string}
                                                                          optional: {type: boolean}
                                                                          path: {type: string}
                                                                          volumeName: {type: string}
                                                                        type: object
                                                                      resourceFieldRef:
                                                                        properties:
                                                                          containerName: {type: string}
                                                                          divisor: {x-kubernetes-int-or-string: true}
                                                                          resource: {type: string}
                                                                        type: object
                                                                      secretKeyRef:
                                                                        properties:
                                                                          key: {type: string}
                                                                          name: {type: string}
                                                                          optional: {type: boolean}
                                                                        type: object
                                                                    type: object
                                                                type: object
                                                            volumeMounts:
                                                              description: Merged by path.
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
                                                            securityContext:
                                                              description: Merged.
                                                              properties:
                                                                allowPrivilegeEscalation: {type: boolean}
                                                                appArmorProfile:
                                                                  properties:
                                                                    localhostProfile: {type: string}
                                                                    type: {type: string}
                                                                  type: object
                                                                capabilities:
                                                                  properties:
                                                                    add:
                                                                      items: {type: string}
                                                                      type: array
                                                                    drop:
                                                                      items: {type: string}
                                                                      type: array
                                                                  type: object
                                                                privileged: {type: boolean}
                                                                procMount: {type: string}
                                                                readOnlyRootFilesystem: {type: boolean}
                                                                runAsGroup: {format: int64, type: integer}
                                                                runAsNonRoot: {type: boolean}
                                                                runAsUser: {format: int64, type: integer}
                                                                seLinuxOptions:
                                                                  properties:
                                                                    level: {type: string}
                                                                    role: {type: string}
                                                                    type: {type: string}
                                                                    user: {type: string}
                                                                  type: object
                                                                seccompProfile:
                                                                  properties:
                                                                    localhostProfile: {type: string}
                                                                    type: {type: string}
                                                                  type: object
                                                                windowsOptions:
                                                                  properties:
                                                                    gmsaCredentialSpec: {type: string}
                                                                    gmsaCredentialSpecName: {type: string}
                                                                    hostProcess: {type: boolean}
                                                                    runAsUserName: {type: string}
                                                                  type: object
                                                              type: object
                                                          required: [name]
                                                      initContainers:
                                                        type: array
                                                        items:
                                                          type: object
                                                          properties:
                                                            name: {description: The container to patch., type: string}
                                                            env:
                                                              description: Merged by name.
                                                              type: array
                                                              items:
                                                                properties:
                                                                  name: {type: string}
                                                                  value: {type: string}
                                                                  valueFrom:
                                                                    properties:
                                                                      configMapKeyRef:
                                                                        properties:
                                                                          key: {type: string}
                                                                          name: {type: string}
                                                                          optional: {type: boolean}
                                                                        type: object
                                                                      fieldRef:
                                                                        properties:
                                                                          apiVersion: {type: string}
                                                                          fieldPath: {type: string}
                                                                        type: object
                                                                      fileKeyRef:
                                                                        properties:
                                                                          key: {type: string}
                                                                          optional: {type: boolean}
                                                                          path: {type: string}
                                                                          volumeName: {type: string}
                                                                        type: object
                                                                      resourceFieldRef:
                                                                        properties:
                                                                          containerName: {type: string}
                                                                          divisor: {x-kubernetes-int-or-string: true}
                                                                          resource: {type: string}
                                                                        type: object
                                                                      secretKeyRef:
                                                                        properties:
                                                                          key: {type: string}
                                                                          name: {type: string}
                                                                          optional: {type: boolean}
                                                                        type: object
                                                                    type: object
                                                                type: object
                                                            volumeMounts:
                                                              description: Merged by path.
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
                                                            securityContext:
                                                              description: Merged.
                                                              properties:
                                                                allowPrivilegeEscalation: {type: boolean}
                                                                appArmorProfile:
                                                                  properties:
                                                                    localhostProfile: {type: string}
                                                                    type: {type: string}
                                                                  type: object
                                                                capabilities:
                                                                  properties:
                                                                    add:
                                                                      items: {type: string}
                                                                      type: array
                                                                    drop:
                                                                      items: {type: string}
                                                                      type: array
                                                                  type: object
                                                                privileged: {type: boolean}
                                                                procMount: {type: string}
                                                                readOnlyRootFilesystem: {type: boolean}
                                                                runAsGroup: {format: int64, type: integer}
                                                                runAsNonRoot: {type: boolean}
                                                                runAsUser: {format: int64, type: integer}
                                                                seLinuxOptions:
                                                                  properties:
                                                                    level: {type: string}
                                                                    role: {type: string}
                                                                    type: {type: string}
                                                                    user: {type: string}
                                                                  type: object
                                                                seccompProfile:
                                                                  properties:
                                                                    localhostProfile: {type: string}
                                                                    type: {type: string}
                                                                  type: object
                                                                windowsOptions:
                                                                  properties:
                                                                    gmsaCredentialSpec: {type: string}
                                                                    gmsaCredentialSpecName: {type: string}
                                                                    hostProcess: {type: boolean}
                                                                    runAsUserName: {type: string}
                                                                  type: object
                                                              type: object
                                                          required: [name]
                                    required: [name]
                  required: [manager]
              podTemplateOverrides:
                description: Refused; use runtimePatches.
                type: array
                items: {type: object, x-kubernetes-preserve-unknown-fields: true}
              labels:
                description: Refused; use runtimePatches.
                type: object
                additionalProperties: {type: string}
              annotations:
                description: Refused; use runtimePatches.
                type: object
                additionalProperties: {type: string}
              suspend: {description: 'Deletes all pods, until it is false again.', default: false, type: boolean}
              activeDeadlineSeconds: {description: Fails the job this long after it is created or resumed., type: integer, format: int64}
              managedBy:
                description: The controller that runs the job.
                default: trainer.kubeflow.org/trainjob-controller
                x-kubernetes-validations:
                - {rule: self == 'trainer.kubeflow.org/trainjob-controller' || self == 'kueue.x-k8s.io/multikueue', message: use trainer.kubeflow.org/trainjob-controller or kueue.x-k8s.io/multikueue}
                type: string
              cleanPodPolicy: {description: 'Which pods go when the job ends: None, Running (the default) or All.', type: string}
              ttlSecondsAfterFinished: {description: Deletes the job this long after it ends., type: integer, format: int32}
              backoffLimit: {description: How many failures are retried. It overrides the runtime's limits., type: integer, format: int32}
            required: [runtimeRef]
            x-kubernetes-validations:
            - {rule: has(self.runtimeRef) == has(oldSelf.runtimeRef), message: runtimeRef cannot be changed; create a new job instead}
            - {rule: has(self.trainer) == has(oldSelf.trainer), message: trainer cannot be changed; create a new job instead}
            - {rule: has(self.initializer) == has(oldSelf.initializer), message: initializer cannot be changed; create a new job instead}
            - {rule: self.managedBy == oldSelf.managedBy, message: managedBy cannot be changed; create a new job instead}
          status:
            type: object
            properties:
              conditions:
                description: Suspended, Complete or Failed. A job that runs has none.
                x-kubernetes-list-type: map
                x-kubernetes-list-map-keys: [type]
                type: array
                items:
                  type: object
                  properties:
                    type: {description: 'Suspended, Complete or Failed.', type: string}
                    status: {description: True or False., type: string}
                    reason: {type: string}
                    message: {type: string}
                    lastTransitionTime: {type: string, format: date-time}
                    observedGeneration: {type: integer, format: int64}
                  required: [type, status]
              jobsStatus:
                description: How each group of the runtime stands.
                x-kubernetes-list-type: map
                x-kubernetes-list-map-keys: [name]
                type: array
                items:
                  type: object
                  properties:
                    name: {description: The group's name., type: string}
                    ready: {description: 'Jobs that have not succeeded, and whose pods are all Ready or done.', type: integer, format: int32}
                    succeeded: {type: integer, format: int32}
                    failed: {type: integer, format: int32}
                    active: {description: 'Jobs that have a pod which is pending, running or stopping.', type: integer, format: int32}
                    suspended: {type: integer, format: int32}
                  required: [name]
              trainerStatus: {description: Written by Kubeflow Trainer only., type: object, x-kubernetes-preserve-unknown-fields: true}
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
                  job:
                    type: object
                    properties:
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
                      state: {type: string}
                    description: The fields that other kinds have directly under status.
                x-kubernetes-map-type: atomic
