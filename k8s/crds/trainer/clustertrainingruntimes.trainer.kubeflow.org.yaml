# Generated from the Java model by: mvn -Dquick test -Dtest=CrdsTest -Dregenerate
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: clustertrainingruntimes.trainer.kubeflow.org
  annotations: {helm.sh/resource-policy: keep, argocd.argoproj.io/sync-options: 'Prune=false,Delete=false', kustomize.toolkit.fluxcd.io/prune: disabled}
spec:
  group: trainer.kubeflow.org
  scope: Cluster
  names: {kind: ClusterTrainingRuntime, listKind: ClusterTrainingRuntimeList, plural: clustertrainingruntimes, singular: clustertrainingruntime}
  versions:
  - name: v1alpha1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        description: A template that training jobs start from.
        properties:
          apiVersion: {type: string}
          kind: {type: string}
          metadata: {type: object}
          spec:
            type: object
            properties:
              mlPolicy:
                description: How many pods train, and what they are told of each other.
                type: object
                properties:
                  numNodes: {description: How many pods train., default: 1, type: integer, format: int32}
                  torch:
                    type: object
                    properties:
                      numProcPerNode: {description: For a job that sets none., x-kubernetes-int-or-string: true}
                      envInjection:
                        description: Other containers that get torchrun's variables.
                        type: object
                        properties:
                          targets:
                            type: array
                            items:
                              type: object
                              properties:
                                jobName: {type: string}
                                containerNames:
                                  type: array
                                  items: {type: string}
                      elasticPolicy: {description: Refused., type: object, x-kubernetes-preserve-unknown-fields: true}
                  jax: {description: Sets the variables of jax.distributed., type: object, x-kubernetes-preserve-unknown-fields: true}
                  xgboost: {description: Sets the variables of XGBoost's tracker., type: object, x-kubernetes-preserve-unknown-fields: true}
                  mpi:
                    type: object
                    properties:
                      numProcPerNode: {description: 'Slots on each node, unless it has more GPUs.', default: 1, type: integer, format: int32}
                      mpiImplementation: {description: OpenMPI., default: OpenMPI, type: string}
                      sshAuthMountPath: {description: Where each pod gets the SSH key., default: /root/.ssh, type: string}
                      runLauncherAsNode: {description: Whether the launcher counts as a node., default: false, type: boolean}
                  flux: {description: Refused., type: object, x-kubernetes-preserve-unknown-fields: true}
              podGroupPolicy:
                description: The gang scheduler that gets a PodGroup for each job.
                type: object
                properties:
                  coscheduling:
                    type: object
                    properties:
                      scheduleTimeoutSeconds: {description: How long places are held for a partial group., default: 60, type: integer, format: int32}
                  volcano:
                    type: object
                    properties:
                      networkTopology: {description: Copied to the PodGroup., type: object, x-kubernetes-preserve-unknown-fields: true}
              template:
                description: The job's pods, in the form of a JobSet.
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
                        description: The groups of pods.
                        x-kubernetes-list-type: map
                        x-kubernetes-list-map-keys: [name]
                        type: array
                        items:
                          type: object
                          properties:
                            name: {description: The group's name., type: string}
                            groupName: {description: Only sets labels., default: default, type: string}
                            replicas: {description: How many copies of the Job there are., default: 1, type: integer, format: int32}
                            dependsOn:
                              description: Earlier groups that must be Ready or Complete first.
                              type: array
                              items:
                                type: object
                                properties:
                                  name: {type: string}
                                  status: {type: string}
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
                                      description: The pod.
                                      properties:
                                        spec:
                                          properties:
                                            activeDeadlineSeconds: {format: int64, type: integer}
                                            affinity:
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
                                                                    key: {type: string, default: ''}
                                                                    operator: {type: string, default: ''}
                                                                    values:
                                                                      items: {type: string}
                                                                      type: array
                                                                      x-kubernetes-list-type: atomic
                                                                  type: object
                                                                type: array
                                                                x-kubernetes-list-type: atomic
                                                              matchFields:
                                                                items:
                                                                  properties:
                                                                    key: {type: string, default: ''}
                                                                    operator: {type: string, default: ''}
                                                                    values:
                                                                      items: {type: string}
                                                                      type: array
                                                                      x-kubernetes-list-type: atomic
                                                                  type: object
                                                                type: array
                                                                x-kubernetes-list-type: atomic
                                                            type: object
                                                            x-kubernetes-map-type: atomic
                                                          weight: {format: int32, type: integer, default: 0}
                                                        type: object
                                                      type: array
                                                      x-kubernetes-list-type: atomic
                                                    requiredDuringSchedulingIgnoredDuringExecution:
                                                      properties:
                                                        nodeSelectorTerms:
                                                          items:
                                                            properties:
                                                              matchExpressions:
                                                                items:
                                                                  properties:
                                                                    key: {type: string, default: ''}
                                                                    operator: {type: string, default: ''}
                                                                    values:
                                                                      items: {type: string}
                                                                      type: array
                                                                      x-kubernetes-list-type: atomic
                                                                  type: object
                                                                type: array
                                                                x-kubernetes-list-type: atomic
                                                              matchFields:
                                                                items:
                                                                  properties:
                                                                    key: {type: string, default: ''}
                                                                    operator: {type: string, default: ''}
                                                                    values:
                                                                      items: {type: string}
                                                                      type: array
                                                                      x-kubernetes-list-type: atomic
                                                                  type: object
                                                                type: array
                                                                x-kubernetes-list-type: atomic
                                                            type: object
                                                            x-kubernetes-map-type: atomic
                                                          type: array
                                                          x-kubernetes-list-type: atomic
                                                      type: object
                                                      x-kubernetes-map-type: atomic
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
                                                                        key: {type: string, default: ''}
                                                                        operator: {type: string, default: ''}
                                                                        values:
                                                                          items: {type: string}
                                                                          type: array
                                                                          x-kubernetes-list-type: atomic
                                                                      type: object
                                                                    type: array
                                                                    x-kubernetes-list-type: atomic
                                                                  matchLabels:
                                                                    additionalProperties: {type: string}
                                                                    type: object
                                                                type: object
                                                                x-kubernetes-map-type: atomic
                                                              matchLabelKeys:
                                                                items: {type: string}
                                                                type: array
                                                                x-kubernetes-list-type: atomic
                                                              mismatchLabelKeys:
                                                                items: {type: string}
                                                                type: array
                                                                x-kubernetes-list-type: atomic
                                                              namespaceSelector:
                                                                properties:
                                                                  matchExpressions:
                                                                    items:
                                                                      properties:
                                                                        key: {type: string, default: ''}
                                                                        operator: {type: string, default: ''}
                                                                        values:
                                                                          items: {type: string}
                                                                          type: array
                                                                          x-kubernetes-list-type: atomic
                                                                      type: object
                                                                    type: array
                                                                    x-kubernetes-list-type: atomic
                                                                  matchLabels:
                                                                    additionalProperties: {type: string}
                                                                    type: object
                                                                type: object
                                                                x-kubernetes-map-type: atomic
                                                              namespaces:
                                                                items: {type: string}
                                                                type: array
                                                                x-kubernetes-list-type: atomic
                                                              topologyKey: {type: string, default: ''}
                                                            type: object
                                                          weight: {format: int32, type: integer, default: 0}
                                                        type: object
                                                      type: array
                                                      x-kubernetes-list-type: atomic
                                                    requiredDuringSchedulingIgnoredDuringExecution:
                                                      items:
                                                        properties:
                                                          labelSelector:
                                                            properties:
                                                              matchExpressions:
                                                                items:
                                                                  properties:
                                                                    key: {type: string, default: ''}
                                                                    operator: {type: string, default: ''}
                                                                    values:
                                                                      items: {type: string}
                                                                      type: array
                                                                      x-kubernetes-list-type: atomic
                                                                  type: object
                                                                type: array
                                                                x-kubernetes-list-type: atomic
                                                              matchLabels:
                                                                additionalProperties: {type: string}
                                                                type: object
                                                            type: object
                                                            x-kubernetes-map-type: atomic
                                                          matchLabelKeys:
                                                            items: {type: string}
                                                            type: array
                                                            x-kubernetes-list-type: atomic
                                                          mismatchLabelKeys:
                                                            items: {type: string}
                                                            type: array
                                                            x-kubernetes-list-type: atomic
                                                          namespaceSelector:
                                                            properties:
                                                              matchExpressions:
                                                                items:
                                                                  properties:
                                                                    key: {type: string, default: ''}
                                                                    operator: {type: string, default: ''}
                                                                    values:
                                                                      items: {type: string}
                                                                      type: array
                                                                      x-kubernetes-list-type: atomic
                                                                  type: object
                                                                type: array
                                                                x-kubernetes-list-type: atomic
                                                              matchLabels:
                                                                additionalProperties: {type: string}
                                                                type: object
                                                            type: object
                                                            x-kubernetes-map-type: atomic
                                                          namespaces:
                                                            items: {type: string}
                                                            type: array
                                                            x-kubernetes-list-type: atomic
                                                          topologyKey: {type: string, default: ''}
                                                        type: object
                                                      type: array
                                                      x-kubernetes-list-type: atomic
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
                                                                        key: {type: string, default: ''}
                                                                        operator: {type: string, default: ''}
                                                                        values:
                                                                          items: {type: string}
                                                                          type: array
                                                                          x-kubernetes-list-type: atomic
                                                                      type: object
                                                                    type: array
                                                                    x-kubernetes-list-type: atomic
                                                                  matchLabels:
                                                                    additionalProperties: {type: string}
                                                                    type: object
                                                                type: object
                                                                x-kubernetes-map-type: atomic
                                                              matchLabelKeys:
                                                                items: {type: string}
                                                                type: array
                                                                x-kubernetes-list-type: atomic
                                                              mismatchLabelKeys:
                                                                items: {type: string}
                                                                type: array
                                                                x-kubernetes-list-type: atomic
                                                              namespaceSelector:
                                                                properties:
                                                                  matchExpressions:
                                                                    items:
                                                                      properties:
                                                                        key: {type: string, default: ''}
                                                                        operator: {type: string, default: ''}
                                                                        values:
                                                                          items: {type: string}
                                                                          type: array
                                                                          x-kubernetes-list-type: atomic
                                                                      type: object
                                                                    type: array
                                                                    x-kubernetes-list-type: atomic
                                                                  matchLabels:
                                                                    additionalProperties: {type: string}
                                                                    type: object
                                                                type: object
                                                                x-kubernetes-map-type: atomic
                                                              namespaces:
                                                                items: {type: string}
                                                                type: array
                                                                x-kubernetes-list-type: atomic
                                                              topologyKey: {type: string, default: ''}
                                                            type: object
                                                          weight: {format: int32, type: integer, default: 0}
                                                        type: object
                                                      type: array
                                                      x-kubernetes-list-type: atomic
                                                    requiredDuringSchedulingIgnoredDuringExecution:
                                                      items:
                                                        properties:
                                                          labelSelector:
                                                            properties:
                                                              matchExpressions:
                                                                items:
                                                                  properties:
                                                                    key: {type: string, default: ''}
                                                                    operator: {type: string, default: ''}
                                                                    values:
                                                                      items: {type: string}
                                                                      type: array
                                                                      x-kubernetes-list-type: atomic
                                                                  type: object
                                                                type: array
                                                                x-kubernetes-list-type: atomic
                                                              matchLabels:
                                                                additionalProperties: {type: string}
                                                                type: object
                                                            type: object
                                                            x-kubernetes-map-type: atomic
                                                          matchLabelKeys:
                                                            items: {type: string}
                                                            type: array
                                                            x-kubernetes-list-type: atomic
                                                          mismatchLabelKeys:
                                                            items: {type: string}
                                                            type: array
                                                            x-kubernetes-list-type: atomic
                                                          namespaceSelector:
                                                            properties:
                                                              matchExpressions:
                                                                items:
                                                                  properties:
                                                                    key: {type: string, default: ''}
                                                                    operator: {type: string, default: ''}
                                                                    values:
                                                                      items: {type: string}
                                                                      type: array
                                                                      x-kubernetes-list-type: atomic
                                                                  type: object
                                                                type: array
                                                                x-kubernetes-list-type: atomic
                                                              matchLabels:
                                                                additionalProperties: {type: string}
                                                                type: object
                                                            type: object
                                                            x-kubernetes-map-type: atomic
                                                          namespaces:
                                                            items: {type: string}
                                                            type: array
                                                            x-kubernetes-list-type: atomic
                                                          topologyKey: {type: string, default: ''}
                                                        type: object
                                                      type: array
                                                      x-kubernetes-list-type: atomic
                                                  type: object
                                              type: object
                                            automountServiceAccountToken: {type: boolean}
                                            containers:
                                              items:
                                                properties:
                                                  args:
                                                    items: {type: string}
                                                    type: array
                                                    x-kubernetes-list-type: atomic
                                                  command:
                                                    items: {type: string}
                                                    type: array
                                                    x-kubernetes-list-type: atomic
                                                  env:
                                                    items:
                                                      properties:
                                                        name: {type: string, default: ''}
                                                        value: {type: string}
                                                        valueFrom:
                                                          properties:
                                                            configMapKeyRef:
                                                              properties:
                                                                key: {type: string, default: ''}
                                                                name: {type: string, default: ''}
                                                                optional: {type: boolean}
                                                              type: object
                                                              x-kubernetes-map-type: atomic
                                                            fieldRef:
                                                              properties:
                                                                apiVersion: {type: string}
                                                                fieldPath: {type: string, default: ''}
                                                              type: object
                                                              x-kubernetes-map-type: atomic
                                                            fileKeyRef:
                                                              properties:
                                                                key: {type: string, default: ''}
                                                                optional: {type: boolean, default: false}
                                                                path: {type: string, default: ''}
                                                                volumeName: {type: string, default: ''}
                                                              type: object
                                                              x-kubernetes-map-type: atomic
                                                            resourceFieldRef:
                                                              properties:
                                                                containerName: {type: string}
                                                                divisor: {x-kubernetes-int-or-string: true}
                                                                resource: {type: string, default: ''}
                                                              type: object
                                                              x-kubernetes-map-type: atomic
                                                            secretKeyRef:
                                                              properties:
                                                                key: {type: string, default: ''}
                                                                name: {type: string, default: ''}
                                                                optional: {type: boolean}
                                                              type: object
                                                              x-kubernetes-map-type: atomic
                                                          type: object
                                                      type: object
                                                    type: array
                                                    x-kubernetes-list-map-keys: [name]
                                                    x-kubernetes-list-type: map
                                                  envFrom:
                                                    items:
                                                      properties:
                                                        configMapRef:
                                                          properties:
                                                            name: {type: string, default: ''}
                                                            optional: {type: boolean}
                                                          type: object
                                                        prefix: {type: string}
                                                        secretRef:
                                                          properties:
                                                            name: {type: string, default: ''}
                                                            optional: {type: boolean}
                                                          type: object
                                                      type: object
                                                    type: array
                                                    x-kubernetes-list-type: atomic
                                                  image: {type: string}
                                                  imagePullPolicy: {type: string}
                                                  lifecycle:
                                                    properties:
                                                      postStart:
                                                        properties:
                                                          exec:
                                                            properties:
                                                              command:
                                                                items: {type: string}
                                                                type: array
                                                                x-kubernetes-list-type: atomic
                                                            type: object
                                                          httpGet:
                                                            properties:
                                                              host: {type: string}
                                                              httpHeaders:
                                                                items:
                                                                  properties:
                                                                    name: {type: string, default: ''}
                                                                    value: {type: string, default: ''}
                                                                  type: object
                                                                type: array
                                                                x-kubernetes-list-type: atomic
                                                              path: {type: string}
                                                              port: {x-kubernetes-int-or-string: true}
                                                              protocol: {type: string}
                                                              scheme: {type: string}
                                                            type: object
                                                          sleep:
                                                            properties:
                                                              seconds: {format: int64, type: integer, default: 0}
                                                            type: object
                                                          tcpSocket:
                                                            properties:
                                                              host: {type: string}
                                                              port: {x-kubernetes-int-or-string: true}
                                                            type: object
                                                        type: object
                                                      preStop:
                                                        properties:
                                                          exec:
                                                            properties:
                                                              command:
                                                                items: {type: string}
                                                                type: array
                                                                x-kubernetes-list-type: atomic
                                                            type: object
                                                          httpGet:
                                                            properties:
                                                              host: {type: string}
                                                              httpHeaders:
                                                                items:
                                                                  properties:
                                                                    name: {type: string, default: ''}
                                                                    value: {type: string, default: ''}
                                                                  type: object
                                                                type: array
                                                                x-kubernetes-list-type: atomic
                                                              path: {type: string}
                                                              port: {x-kubernetes-int-or-string: true}
                                                              protocol: {type: string}
                                                              scheme: {type: string}
                                                            type: object
                                                          sleep:
                                                            properties:
                                                              seconds: {format: int64, type: integer, default: 0}
                                                            type: object
                                                          tcpSocket:
                                                            properties:
                                                              host: {type: string}
                                                              port: {x-kubernetes-int-or-string: true}
                                                            type: object
                                                        type: object
                                                      stopSignal: {type: string}
                                                    type: object
                                                  livenessProbe:
                                                    properties:
                                                      exec:
                                                        properties:
                                                          command:
                                                            items: {type: string}
                                                            type: array
                                                            x-kubernetes-list-type: atomic
                                                        type: object
                                                      failureThreshold: {format: int32, type: integer}
                                                      grpc:
                                                        properties:
                                                          mode: {type: string}
                                                          port: {format: int32, type: integer, default: 0}
                                                          service: {type: string, default: ''}
                                                        type: object
                                                      httpGet:
                                                        properties:
                                                          host: {type: string}
                                                          httpHeaders:
                                                            items:
                                                              properties:
                                                                name: {type: string, default: ''}
                                                                value: {type: string, default: ''}
                                                              type: object
                                                            type: array
                                                            x-kubernetes-list-type: atomic
                                                          path: {type: string}
                                                          port: {x-kubernetes-int-or-string: true}
                                                          protocol: {type: string}
                                                          scheme: {type: string}
                                                        type: object
                                                      initialDelaySeconds: {format: int32, type: integer}
                                                      periodSeconds: {format: int32, type: integer}
                                                      successThreshold: {format: int32, type: integer}
                                                      tcpSocket:
                                                        properties:
                                                          host: {type: string}
                                                          port: {x-kubernetes-int-or-string: true}
                                                        type: object
                                                      terminationGracePeriodSeconds: {format: int64, type: integer}
                                                      timeoutSeconds: {format: int32, type: integer}
                                                    type: object
                                                  name: {type: string, default: ''}
                                                  ports:
                                                    items:
                                                      properties:
                                                        containerPort: {format: int32, type: integer, default: 0}
                                                        hostIP: {type: string}
                                                        hostPort: {format: int32, type: integer}
                                                        name: {type: string}
                                                        protocol: {type: string, default: TCP}
                                                      type: object
                                                    type: array
                                                    x-kubernetes-list-map-keys: [containerPort, protocol]
                                                    x-kubernetes-list-type: map
                                                  readinessProbe:
                                                    properties:
                                                      exec:
                                                        properties:
                                                          command:
                                                            items: {type: string}
                                                            type: array
                                                            x-kubernetes-list-type: atomic
                                                        type: object
                                                      failureThreshold: {format: int32, type: integer}
                                                      grpc:
                                                        properties:
                                                          mode: {type: string}
                                                          port: {format: int32, type: integer, default: 0}
                                                          service: {type: string, default: ''}
                                                        type: object
                                                      httpGet:
                                                        properties:
                                                          host: {type: string}
                                                          httpHeaders:
                                                            items:
                                                              properties:
                                                                name: {type: string, default: ''}
                                                                value: {type: string, default: ''}
                                                              type: object
                                                            type: array
                                                            x-kubernetes-list-type: atomic
                                                          path: {type: string}
                                                          port: {x-kubernetes-int-or-string: true}
                                                          protocol: {type: string}
                                                          scheme: {type: string}
                                                        type: object
                                                      initialDelaySeconds: {format: int32, type: integer}
                                                      periodSeconds: {format: int32, type: integer}
                                                      successThreshold: {format: int32, type: integer}
                                                      tcpSocket:
                                                        properties:
                                                          host: {type: string}
                                                          port: {x-kubernetes-int-or-string: true}
                                                        type: object
                                                      terminationGracePeriodSeconds: {format: int64, type: integer}
                                                      timeoutSeconds: {format: int32, type: integer}
                                                    type: object
                                                  resizePolicy:
                                                    items:
                                                      properties:
                                                        resourceName: {type: string, default: ''}
                                                        restartPolicy: {type: string, default: ''}
                                                      type: object
                                                    type: array
                                                    x-kubernetes-list-type: atomic
                                                  resources:
                                                    properties:
                                                      claims:
                                                        items:
                                                          properties:
                                                            name: {type: string, default: ''}
                                                            request: {type: string}
                                                          type: object
                                                        type: array
                                                        x-kubernetes-list-map-keys: [name]
                                                        x-kubernetes-list-type: map
                                                      limits:
                                                        additionalProperties: {x-kubernetes-int-or-string: true}
                                                        type: object
                                                      requests:
                                                        additionalProperties: {x-kubernetes-int-or-string: true}
                                                        type: object
                                                    type: object
                                                  restartPolicy: {type: string}
                                                  restartPolicyRules:
                                                    items:
                                                      properties:
                                                        action: {type: string}
                                                        exitCodes:
                                                          properties:
                                                            operator: {type: string}
                                                            values:
                                                              items: {format: int32, type: integer}
                                                              type: array
                                                              x-kubernetes-list-type: set
                                                          type: object
                                                      type: object
                                                    type: array
                                                    x-kubernetes-list-type: atomic
                                                  securityContext:
                                                    properties:
                                                      allowPrivilegeEscalation: {type: boolean}
                                                      appArmorProfile:
                                                        properties:
                                                          localhostProfile: {type: string}
                                                          type: {type: string, default: ''}
                                                        type: object
                                                      capabilities:
                                                        properties:
                                                          add:
                                                            items: {type: string}
                                                            type: array
                                                            x-kubernetes-list-type: atomic
                                                          drop:
                                                            items: {type: string}
                                                            type: array
                                                            x-kubernetes-list-type: atomic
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
                                                          type: {type: string, default: ''}
                                                        type: object
                                                      windowsOptions:
                                                        properties:
                                                          gmsaCredentialSpec: {type: string}
                                                          gmsaCredentialSpecName: {type: string}
                                                          hostProcess: {type: boolean}
                                                          runAsUserName: {type: string}
                                                        type: object
                                                    type: object
                                                  startupProbe:
                                                    properties:
                                                      exec:
                                                        properties:
                                                          command:
                                                            items: {type: string}
                                                            type: array
                                                            x-kubernetes-list-type: atomic
                                                        type: object
                                                      failureThreshold: {format: int32, type: integer}
                                                      grpc:
                                                        properties:
                                                          mode: {type: string}
                                                          port: {format: int32, type: integer, default: 0}
                                                          service: {type: string, default: ''}
                                                        type: object
                                                      httpGet:
                                                        properties:
                                                          host: {type: string}
                                                          httpHeaders:
                                                            items:
                                                              properties:
                                                                name: {type: string, default: ''}
                                                                value: {type: string, default: ''}
                                                              type: object
                                                            type: array
                                                            x-kubernetes-list-type: atomic
                                                          path: {type: string}
                                                          port: {x-kubernetes-int-or-string: true}
                                                          protocol: {type: string}
                                                          scheme: {type: string}
                                                        type: object
                                                      initialDelaySeconds: {format: int32, type: integer}
                                                      periodSeconds: {format: int32, type: integer}
                                                      successThreshold: {format: int32, type: integer}
                                                      tcpSocket:
                                                        properties:
                                                          host: {type: string}
                                                          port: {x-kubernetes-int-or-string: true}
                                                        type: object
                                                      terminationGracePeriodSeconds: {format: int64, type: integer}
                                                      timeoutSeconds: {format: int32, type: integer}
                                                    type: object
                                                  stdin: {type: boolean}
                                                  stdinOnce: {type: boolean}
                                                  terminationMessagePath: {type: string}
                                                  terminationMessagePolicy: {type: string}
                                                  tty: {type: boolean}
                                                  volumeDevices:
                                                    items:
                                                      properties:
                                                        devicePath: {type: string, default: ''}
                                                        name: {type: string, default: ''}
                                                      type: object
                                                    type: array
                                                    x-kubernetes-list-map-keys: [devicePath]
                                                    x-kubernetes-list-type: map
                                                  volumeMounts:
                                                    items:
                                                      properties:
                                                        bindMountOptions:
                                                          items: {type: string}
                                                          type: array
                                                        mountPath: {type: string, default: ''}
                                                        mountPropagation: {type: string}
                                                        name: {type: string, default: ''}
                                                        readOnly: {type: boolean}
                                                        recursiveReadOnly: {type: string}
                                                        subPath: {type: string}
                                                        subPathExpr: {type: string}
                                                      type: object
                                                    type: array
                                                    x-kubernetes-list-map-keys: [mountPath]
                                                    x-kubernetes-list-type: map
                                                  workingDir: {type: string}
                                                type: object
                                              type: array
                                              x-kubernetes-list-map-keys: [name]
                                              x-kubernetes-list-type: map
                                            dnsConfig:
                                              properties:
                                                nameservers:
                                                  items: {type: string}
                                                  type: array
                                                  x-kubernetes-list-type: atomic
                                                options:
                                                  items:
                                                    properties:
                                                      name: {type: string}
                                                      value: {type: string}
                                                    type: object
                                                  type: array
                                                  x-kubernetes-list-type: atomic
                                                searches:
                                                  items: {type: string}
                                                  type: array
                                                  x-kubernetes-list-type: atomic
                                              type: object
                                            dnsPolicy: {type: string}
                                            enableServiceLinks: {type: boolean}
                                            ephemeralContainers:
                                              items:
                                                properties:
                                                  args:
                                                    items: {type: string}
                                                    type: array
                                                    x-kubernetes-list-type: atomic
                                                  command:
                                                    items: {type: string}
                                                    type: array
                                                    x-kubernetes-list-type: atomic
                                                  env:
                                                    items:
                                                      properties:
                                                        name: {type: string, default: ''}
                                                        value: {type: string}
                                                        valueFrom:
                                                          properties:
                                                            configMapKeyRef:
                                                              properties:
                                                                key: {type: string, default: ''}
                                                                name: {type: string, default: ''}
                                                                optional: {type: boolean}
                                                              type: object
                                                              x-kubernetes-map-type: atomic
                                                            fieldRef:
                                                              properties:
                                                                apiVersion: {type: string}
                                                                fieldPath: {type: string, default: ''}
                                                              type: object
                                                              x-kubernetes-map-type: atomic
                                                            fileKeyRef:
                                                              properties:
                                                                key: {type: string, default: ''}
                                                                optional: {type: boolean, default: false}
                                                                path: {type: string, default: ''}
                                                                volumeName: {type: string, default: ''}
                                                              type: object
                                                              x-kubernetes-map-type: atomic
                                                            resourceFieldRef:
                                                              properties:
                                                                containerName: {type: string}
                                                                divisor: {x-kubernetes-int-or-string: true}
                                                                resource: {type: string, default: ''}
                                                              type: object
                                                              x-kubernetes-map-type: atomic
                                                            secretKeyRef:
                                                              properties:
                                                                key: {type: string, default: ''}
                                                                name: {type: string, default: ''}
                                                                optional: {type: boolean}
                                                              type: object
                                                              x-kubernetes-map-type: atomic
                                                          type: object
                                                      type: object
                                                    type: array
                                                    x-kubernetes-list-map-keys: [name]
                                                    x-kubernetes-list-type: map
                                                  envFrom:
                                                    items:
                                                      properties:
                                                        configMapRef:
                                                          properties:
                                                            name: {type: string, default: ''}
                                                            optional: {type: boolean}
                                                          type: object
                                                        prefix: {type: string}
                                                        secretRef:
                                                          properties:
                                                            name: {type: string, default: ''}
                                                            optional: {type: boolean}
                                                          type: object
                                                      type: object
                                                    type: array
                                                    x-kubernetes-list-type: atomic
                                                  image: {type: string}
                                                  imagePullPolicy: {type: string}
                                                  lifecycle:
                                                    properties:
                                                      postStart:
                                                        properties:
                                                          exec:
                                                            properties:
                                                              command:
                                                                items: {type: string}
                                                                type: array
                                                                x-kubernetes-list-type: atomic
                                                            type: object
                                                          httpGet:
                                                            properties:
                                                              host: {type: string}
                                                              httpHeaders:
                                                                items:
                                                                  properties:
                                                                    name: {type: string, default: ''}
                                                                    value: {type: string, default: ''}
                                                                  type: object
                                                                type: array
                                                                x-kubernetes-list-type: atomic
                                                              path: {type: string}
                                                              port: {x-kubernetes-int-or-string: true}
                                                              protocol: {type: string}
                                                              scheme: {type: string}
                                                            type: object
                                                          sleep:
                                                            properties:
                                                              seconds: {format: int64, type: integer, default: 0}
                                                            type: object
                                                          tcpSocket:
                                                            properties:
                                                              host: {type: string}
                                                              port: {x-kubernetes-int-or-string: true}
                                                            type: object
                                                        type: object
                                                      preStop:
                                                        properties:
                                                          exec:
                                                            properties:
                                                              command:
                                                                items: {type: string}
                                                                type: array
                                                                x-kubernetes-list-type: atomic
                                                            type: object
                                                          httpGet:
                                                            properties:
                                                              host: {type: string}
                                                              httpHeaders:
                                                                items:
                                                                  properties:
                                                                    name: {type: string, default: ''}
                                                                    value: {type: string, default: ''}
                                                                  type: object
                                                                type: array
                                                                x-kubernetes-list-type: atomic
                                                              path: {type: string}
                                                              port: {x-kubernetes-int-or-string: true}
                                                              protocol: {type: string}
                                                              scheme: {type: string}
                                                            type: object
                                                          sleep:
                                                            properties:
                                                              seconds: {format: int64, type: integer, default: 0}
                                                            type: object
                                                          tcpSocket:
                                                            properties:
                                                              host: {type: string}
                                                              port: {x-kubernetes-int-or-string: true}
                                                            type: object
                                                        type: object
                                                      stopSignal: {type: string}
                                                    type: object
                                                  livenessProbe:
                                                    properties:
                                                      exec:
                                                        properties:
                                                          command:
                                                            items: {type: string}
                                                            type: array
                                                            x-kubernetes-list-type: atomic
                                                        type: object
                                                      failureThreshold: {format: int32, type: integer}
                                                      grpc:
                                                        properties:
                                                          mode: {type: string}
                                                          port: {format: int32, type: integer, default: 0}
                                                          service: {type: string, default: ''}
                                                        type: object
                                                      httpGet:
                                                        properties:
                                                          host: {type: string}
                                                          httpHeaders:
                                                            items:
                                                              properties:
                                                                name: {type: string, default: ''}
                                                                value: {type: string, default: ''}
                                                              type: object
                                                            type: array
                                                            x-kubernetes-list-type: atomic
                                                          path: {type: string}
                                                          port: {x-kubernetes-int-or-string: true}
                                                          protocol: {type: string}
                                                          scheme: {type: string}
                                                        type: object
                                                      initialDelaySeconds: {format: int32, type: integer}
                                                      periodSeconds: {format: int32, type: integer}
                                                      successThreshold: {format: int32, type: integer}
                                                      tcpSocket:
                                                        properties:
                                                          host: {type: string}
                                                          port: {x-kubernetes-int-or-string: true}
                                                        type: object
                                                      terminationGracePeriodSeconds: {format: int64, type: integer}
                                                      timeoutSeconds: {format: int32, type: integer}
                                                    type: object
                                                  name: {type: string, default: ''}
                                                  ports:
                                                    items:
                                                      properties:
                                                        containerPort: {format: int32, type: integer, default: 0}
                                                        hostIP: {type: string}
                                                        hostPort: {format: int32, type: integer}
                                                        name: {type: string}
                                                        protocol: {type: string, default: TCP}
                                                      type: object
                                                    type: array
                                                    x-kubernetes-list-map-keys: [containerPort, protocol]
                                                    x-kubernetes-list-type: map
                                                  readinessProbe:
                                                    properties:
                                                      exec:
                                                        properties:
                                                          command:
                                                            items: {type: string}
                                                            type: array
                                                            x-kubernetes-list-type: atomic
                                                        type: object
                                                      failureThreshold: {format: int32, type: integer}
                                                      grpc:
                                                        properties:
                                                          mode: {type: string}
                                                          port: {format: int32, type: integer, default: 0}
                                                          service: {type: string, default: ''}
                                                        type: object
                                                      httpGet:
                                                        properties:
                                                          host: {type: string}
                                                          httpHeaders:
                                                            items:
                                                              properties:
                                                                name: {type: string, default: ''}
                                                                value: {type: string, default: ''}
                                                              type: object
                                                            type: array
                                                            x-kubernetes-list-type: atomic
                                                          path: {type: string}
                                                          port: {x-kubernetes-int-or-string: true}
                                                          protocol: {type: string}
                                                          scheme: {type: string}
                                                        type: object
                                                      initialDelaySeconds: {format: int32, type: integer}
                                                      periodSeconds: {format: int32, type: integer}
                                                      successThreshold: {format: int32, type: integer}
                                                      tcpSocket:
                                                        properties:
                                                          host: {type: string}
                                                          port: {x-kubernetes-int-or-string: true}
                                                        type: object
                                                      terminationGracePeriodSeconds: {format: int64, type: integer}
                                                      timeoutSeconds: {format: int32, type: integer}
                                                    type: object
                                                  resizePolicy:
                                                    items:
                                                      properties:
                                                        resourceName: {type: string, default: ''}
                                                        restartPolicy: {type: string, default: ''}
                                                      type: object
                                                    type: array
                                                    x-kubernetes-list-type: atomic
                                                  resources:
                                                    properties:
                                                      claims:
                                                        items:
                                                          properties:
                                                            name: {type: string, default: ''}
                                                            request: {type: string}
                                                          type: object
                                                        type: array
                                                        x-kubernetes-list-map-keys: [name]
                                                        x-kubernetes-list-type: map
                                                      limits:
                                                        additionalProperties: {x-kubernetes-int-or-string: true}
                                                        type: object
                                                      requests:
                                                        additionalProperties: {x-kubernetes-int-or-string: true}
                                                        type: object
                                                    type: object
                                                  restartPolicy: {type: string}
                                                  restartPolicyRules:
                                                    items:
                                                      properties:
                                                        action: {type: string}
                                                        exitCodes:
                                                          properties:
                                                            operator: {type: string}
                                                            values:
                                                              items: {format: int32, type: integer}
                                                              type: array
                                                              x-kubernetes-list-type: set
                                                          type: object
                                                      type: object
                                                    type: array
                                                    x-kubernetes-list-type: atomic
                                                  securityContext:
                                                    properties:
                                                      allowPrivilegeEscalation: {type: boolean}
                                                      appArmorProfile:
                                                        properties:
                                                          localhostProfile: {type: string}
                                                          type: {type: string, default: ''}
                                                        type: object
                                                      capabilities:
                                                        properties:
                                                          add:
                                                            items: {type: string}
                                                            type: array
                                                            x-kubernetes-list-type: atomic
                                                          drop:
                                                            items: {type: string}
                                                            type: array
                                                            x-kubernetes-list-type: atomic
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
                                                          type: {type: string, default: ''}
                                                        type: object
                                                      windowsOptions:
                                                        properties:
                                                          gmsaCredentialSpec: {type: string}
                                                          gmsaCredentialSpecName: {type: string}
                                                          hostProcess: {type: boolean}
                                                          runAsUserName: {type: string}
                                                        type: object
                                                    type: object
                                                  startupProbe:
                                                    properties:
                                                      exec:
                                                        properties:
                                                          command:
                                                            items: {type: string}
                                                            type: array
                                                            x-kubernetes-list-type: atomic
                                                        type: object
                                                      failureThreshold: {format: int32, type: integer}
                                                      grpc:
                                                        properties:
                                                          mode: {type: string}
                                                          port: {format: int32, type: integer, default: 0}
                                                          service: {type: string, default: ''}
                                                        type: object
                                                      httpGet:
                                                        properties:
                                                          host: {type: string}
                                                          httpHeaders:
                                                            items:
                                                              properties:
                                                                name: {type: string, default: ''}
                                                                value: {type: string, default: ''}
                                                              type: object
                                                            type: array
                                                            x-kubernetes-list-type: atomic
                                                          path: {type: string}
                                                          port: {x-kubernetes-int-or-string: true}
                                                          protocol: {type: string}
                                                          scheme: {type: string}
                                                        type: object
                                                      initialDelaySeconds: {format: int32, type: integer}
                                                      periodSeconds: {format: int32, type: integer}
                                                      successThreshold: {format: int32, type: integer}
                                                      tcpSocket:
                                                        properties:
                                                          host: {type: string}
                                                          port: {x-kubernetes-int-or-string: true}
                                                        type: object
                                                      terminationGracePeriodSeconds: {format: int64, type: integer}
                                                      timeoutSeconds: {format: int32, type: integer}
                                                    type: object
                                                  stdin: {type: boolean}
                                                  stdinOnce: {type: boolean}
                                                  targetContainerName: {type: string}
                                                  terminationMessagePath: {type: string}
                                                  terminationMessagePolicy: {type: string}
                                                  tty: {type: boolean}
                                                  volumeDevices:
                                                    items:
                                                      properties:
                                                        devicePath: {type: string, default: ''}
                                                        name: {type: string, default: ''}
                                                      type: object
                                                    type: array
                                                    x-kubernetes-list-map-keys: [devicePath]
                                                    x-kubernetes-list-type: map
                                                  volumeMounts:
                                                    items:
                                                      properties:
                                                        bindMountOptions:
                                                          items: {type: string}
                                                          type: array
                                                        mountPath: {type: string, default: ''}
                                                        mountPropagation: {type: string}
                                                        name: {type: string, default: ''}
                                                        readOnly: {type: boolean}
                                                        recursiveReadOnly: {type: string}
                                                        subPath: {type: string}
                                                        subPathExpr: {type: string}
                                                      type: object
                                                    type: array
                                                    x-kubernetes-list-map-keys: [mountPath]
                                                    x-kubernetes-list-type: map
                                                  workingDir: {type: string}
                                                type: object
                                              type: array
                                              x-kubernetes-list-map-keys: [name]
                                              x-kubernetes-list-type: map
                                            evictionResponders:
                                              items:
                                                properties:
                                                  name: {type: string}
                                                  priority: {format: int32, type: integer}
                                                type: object
                                              type: array
                                            hostAliases:
                                              items:
                                                properties:
                                                  hostnames:
                                                    items: {type: string}
                                                    type: array
                                                    x-kubernetes-list-type: atomic
                                                  ip: {type: string, default: ''}
                                                type: object
                                              type: array
                                              x-kubernetes-list-map-keys: [ip]
                                              x-kubernetes-list-type: map
                                            hostIPC: {type: boolean}
                                            hostNetwork: {type: boolean}
                                            hostPID: {type: boolean}
                                            hostUsers: {type: boolean}
                                            hostname: {type: string}
                                            hostnameOverride: {type: string}
                                            imagePullSecrets:
                                              items:
                                                properties:
                                                  name: {type: string, default: ''}
                                                type: object
                                                x-kubernetes-map-type: atomic
                                              type: array
                                              x-kubernetes-list-map-keys: [name]
                                              x-kubernetes-list-type: map
                                            initContainers:
                                              items:
                                                properties:
                                                  args:
                                                    items: {type: string}
                                                    type: array
                                                    x-kubernetes-list-type: atomic
                                                  command:
                                                    items: {type: string}
                                                    type: array
                                                    x-kubernetes-list-type: atomic
                                                  env:
                                                    items:
                                                      properties:
                                                        name: {type: string, default: ''}
                                                        value: {type: string}
                                                        valueFrom:
                                                          properties:
                                                            configMapKeyRef:
                                                              properties:
                                                                key: {type: string, default: ''}
                                                                name: {type: string, default: ''}
                                                                optional: {type: boolean}
                                                              type: object
                                                              x-kubernetes-map-type: atomic
                                                            fieldRef:
                                                              properties:
                                                                apiVersion: {type: string}
                                                                fieldPath: {type: string, default: ''}
                                                              type: object
                                                              x-kubernetes-map-type: atomic
                                                            fileKeyRef:
                                                              properties:
                                                                key: {type: string, default: ''}
                                                                optional: {type: boolean, default: false}
                                                                path: {type: string, default: ''}
                                                                volumeName: {type: string, default: ''}
                                                              type: object
                                                              x-kubernetes-map-type: atomic
                                                            resourceFieldRef:
                                                              properties:
                                                                containerName: {type: string}
                                                                divisor: {x-kubernetes-int-or-string: true}
                                                                resource: {type: string, default: ''}
                                                              type: object
                                                              x-kubernetes-map-type: atomic
                                                            secretKeyRef:
                                                              properties:
                                                                key: {type: string, default: ''}
                                                                name: {type: string, default: ''}
                                                                optional: {type: boolean}
                                                              type: object
                                                              x-kubernetes-map-type: atomic
                                                          type: object
                                                      type: object
                                                    type: array
                                                    x-kubernetes-list-map-keys: [name]
                                                    x-kubernetes-list-type: map
                                                  envFrom:
                                                    items:
                                                      properties:
                                                        configMapRef:
                                                          properties:
                                                            name: {type: string, default: ''}
                                                            optional: {type: boolean}
                                                          type: object
                                                        prefix: {type: string}
                                                        secretRef:
                                                          properties:
                                                            name: {type: string, default: ''}
                                                            optional: {type: boolean}
                                                          type: object
                                                      type: object
                                                    type: array
                                                    x-kubernetes-list-type: atomic
                                                  image: {type: string}
                                                  imagePullPolicy: {type: string}
                                                  lifecycle:
                                                    properties:
                                                      postStart:
                                                        properties:
                                                          exec:
                                                            properties:
                                                              command:
                                                                items: {type: string}
                                                                type: array
                                                                x-kubernetes-list-type: atomic
                                                            type: object
                                                          httpGet:
                                                            properties:
                                                              host: {type: string}
                                                              httpHeaders:
                                                                items:
                                                                  properties:
                                                                    name: {type: string, default: ''}
                                                                    value: {type: string, default: ''}
                                                                  type: object
                                                                type: array
                                                                x-kubernetes-list-type: atomic
                                                              path: {type: string}
                                                              port: {x-kubernetes-int-or-string: true}
                                                              protocol: {type: string}
                                                              scheme: {type: string}
                                                            type: object
                                                          sleep:
                                                            properties:
                                                              seconds: {format: int64, type: integer, default: 0}
                                                            type: object
                                                          tcpSocket:
                                                            properties:
                                                              host: {type: string}
                                                              port: {x-kubernetes-int-or-string: true}
                                                            type: object
                                                        type: object
                                                      preStop:
                                                        properties:
                                                          exec:
                                                            properties:
                                                              command:
                                                                items: {type: string}
                                                                type: array
                                                                x-kubernetes-list-type: atomic
                                                            type: object
                                                          httpGet:
                                                            properties:
                                                              host: {type: string}
                                                              httpHeaders:
                                                                items:
                                                                  properties:
                                                                    name: {type: string, default: ''}
                                                                    value: {type: string, default: ''}
                                                                  type: object
                                                                type: array
                                                                x-kubernetes-list-type: atomic
                                                              path: {type: string}
                                                              port: {x-kubernetes-int-or-string: true}
                                                              protocol: {type: string}
                                                              scheme: {type: string}
                                                            type: object
                                                          sleep:
                                                            properties:
                                                              seconds: {format: int64, type: integer, default: 0}
                                                            type: object
                                                          tcpSocket:
                                                            properties:
                                                              host: {type: string}
                                                              port: {x-kubernetes-int-or-string: true}
                                                            type: object
                                                        type: object
                                                      stopSignal: {type: string}
                                                    type: object
                                                  livenessProbe:
                                                    properties:
                                                      exec:
                                                        properties:
                                                          command:
                                                            items: {type: string}
                                                            type: array
                                                            x-kubernetes-list-type: atomic
                                                        type: object
                                                      failureThreshold: {format: int32, type: integer}
                                                      grpc:
                                                        properties:
                                                          mode: {type: string}
                                                          port: {format: int32, type: integer, default: 0}
                                                          service: {type: string, default: ''}
                                                        type: object
                                                      httpGet:
                                                        properties:
                                                          host: {type: string}
                                                          httpHeaders:
                                                            items:
                                                              properties:
                                                                name: {type: string, default: ''}
                                                                value: {type: string, default: ''}
                                                              type: object
                                                            type: array
                                                            x-kubernetes-list-type: atomic
                                                          path: {type: string}
                                                          port: {x-kubernetes-int-or-string: true}
                                                          protocol: {type: string}
                                                          scheme: {type: string}
                                                        type: object
                                                      initialDelaySeconds: {format: int32, type: integer}
                                                      periodSeconds: {format: int32, type: integer}
                                                      successThreshold: {format: int32, type: integer}
                                                      tcpSocket:
                                                        properties:
                                                          host: {type: string}
                                                          port: {x-kubernetes-int-or-string: true}
                                                        type: object
                                                      terminationGracePeriodSeconds: {format: int64, type: integer}
                                                      timeoutSeconds: {format: int32, type: integer}
                                                    type: object
                                                  name: {type: string, default: ''}
                                                  ports:
                                                    items:
                                                      properties:
                                                        containerPort: {format: int32, type: integer, default: 0}
                                                        hostIP: {type: string}
                                                        hostPort: {format: int32, type: integer}
                                                        name: {type: string}
                                                        protocol: {type: string, default: TCP}
                                                      type: object
                                                    type: array
                                                    x-kubernetes-list-map-keys: [containerPort, protocol]
                                                    x-kubernetes-list-type: map
                                                  readinessProbe:
                                                    properties:
                                                      exec:
                                                        properties:
                                                          command:
                                                            items: {type: string}
                                                            type: array
                                                            x-kubernetes-list-type: atomic
                                                        type: object
                                                      failureThreshold: {format: int32, type: integer}
                                                      grpc:
                                                        properties:
                                                          mode: {type: string}
                                                          port: {format: int32, type: integer, default: 0}
                                                          service: {type: string, default: ''}
                                                        type: object
                                                      httpGet:
                                                        properties:
                                                          host: {type: string}
                                                          httpHeaders:
                                                            items:
                                                              properties:
                                                                name: {type: string, default: ''}
                                                                value: {type: string, default: ''}
                                                              type: object
                                                            type: array
                                                            x-kubernetes-list-type: atomic
                                                          path: {type: string}
                                                          port: {x-kubernetes-int-or-string: true}
                                                          protocol: {type: string}
                                                          scheme: {type: string}
                                                        type: object
                                                      initialDelaySeconds: {format: int32, type: integer}
                                                      periodSeconds: {format: int32, type: integer}
                                                      successThreshold: {format: int32, type: integer}
                                                      tcpSocket:
                                                        properties:
                                                          host: {type: string}
                                                          port: {x-kubernetes-int-or-string: true}
                                                        type: object
                                                      terminationGracePeriodSeconds: {format: int64, type: integer}
                                                      timeoutSeconds: {format: int32, type: integer}
                                                    type: object
                                                  resizePolicy:
                                                    items:
                                                      properties:
                                                        resourceName: {type: string, default: ''}
                                                        restartPolicy: {type: string, default: ''}
                                                      type: object
                                                    type: array
                                                    x-kubernetes-list-type: atomic
                                                  resources:
                                                    properties:
                                                      claims:
                                                        items:
                                                          properties:
                                                            name: {type: string, default: ''}
                                                            request: {type: string}
                                                          type: object
                                                        type: array
                                                        x-kubernetes-list-map-keys: [name]
                                                        x-kubernetes-list-type: map
                                                      limits:
                                                        additionalProperties: {x-kubernetes-int-or-string: true}
                                                        type: object
                                                      requests:
                                                        additionalProperties: {x-kubernetes-int-or-string: true}
                                                        type: object
                                                    type: object
                                                  restartPolicy: {type: string}
                                                  restartPolicyRules:
                                                    items:
                                                      properties:
                                                        action: {type: string}
                                                        exitCodes:
                                                          properties:
                                                            operator: {type: string}
                                                            values:
                                                              items: {format: int32, type: integer}
                                                              type: array
                                                              x-kubernetes-list-type: set
                                                          type: object
                                                      type: object
                                                    type: array
                                                    x-kubernetes-list-type: atomic
                                                  securityContext:
                                                    properties:
                                                      allowPrivilegeEscalation: {type: boolean}
                                                      appArmorProfile:
                                                        properties:
                                                          localhostProfile: {type: string}
                                                          type: {type: string, default: ''}
                                                        type: object
                                                      capabilities:
                                                        properties:
                                                          add:
                                                            items: {type: string}
                                                            type: array
                                                            x-kubernetes-list-type: atomic
                                                          drop:
                                                            items: {type: string}
                                                            type: array
                                                            x-kubernetes-list-type: atomic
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
                                                          type: {type: string, default: ''}
                                                        type: object
                                                      windowsOptions:
                                                        properties:
                                                          gmsaCredentialSpec: {type: string}
                                                          gmsaCredentialSpecName: {type: string}
                                                          hostProcess: {type: boolean}
                                                          runAsUserName: {type: string}
                                                        type: object
                                                    type: object
                                                  startupProbe:
                                                    properties:
                                                      exec:
                                                        properties:
                                                          command:
                                                            items: {type: string}
                                                            type: array
                                                            x-kubernetes-list-type: atomic
                                                        type: object
                                                      failureThreshold: {format: int32, type: integer}
                                                      grpc:
                                                        properties:
                                                          mode: {type: string}
                                                          port: {format: int32, type: integer, default: 0}
                                                          service: {type: string, default: ''}
                                                        type: object
                                                      httpGet:
                                                        properties:
                                                          host: {type: string}
                                                          httpHeaders:
                                                            items:
                                                              properties:
                                                                name: {type: string, default: ''}
                                                                value: {type: string, default: ''}
                                                              type: object
                                                            type: array
                                                            x-kubernetes-list-type: atomic
                                                          path: {type: string}
                                                          port: {x-kubernetes-int-or-string: true}
                                                          protocol: {type: string}
                                                          scheme: {type: string}
                                                        type: object
                                                      initialDelaySeconds: {format: int32, type: integer}
                                                      periodSeconds: {format: int32, type: integer}
                                                      successThreshold: {format: int32, type: integer}
                                                      tcpSocket:
                                                        properties:
                                                          host: {type: string}
                                                          port: {x-kubernetes-int-or-string: true}
                                                        type: object
                                                      terminationGracePeriodSeconds: {format: int64, type: integer}
                                                      timeoutSeconds: {format: int32, type: integer}
                                                    type: object
                                                  stdin: {type: boolean}
                                                  stdinOnce: {type: boolean}
                                                  terminationMessagePath: {type: string}
                                                  terminationMessagePolicy: {type: string}
                                                  tty: {type: boolean}
                                                  volumeDevices:
                                                    items:
                                                      properties:
                                                        devicePath: {type: string, default: ''}
                                                        name: {type: string, default: ''}
                                                      type: object
                                                    type: array
                                                    x-kubernetes-list-map-keys: [devicePath]
                                                    x-kubernetes-list-type: map
                                                  volumeMounts:
                                                    items:
                                                      properties:
                                                        bindMountOptions:
                                                          items: {type: string}
                                                          type: array
                                                        mountPath: {type: string, default: ''}
                                                        mountPropagation: {type: string}
                                                        name: {type: string, default: ''}
                                                        readOnly: {type: boolean}
                                                        recursiveReadOnly: {type: string}
                                                        subPath: {type: string}
                                                        subPathExpr: {type: string}
                                                      type: object
                                                    type: array
                                                    x-kubernetes-list-map-keys: [mountPath]
                                                    x-kubernetes-list-type: map
                                                  workingDir: {type: string}
                                                type: object
                                              type: array
                                              x-kubernetes-list-map-keys: [name]
                                              x-kubernetes-list-type: map
                                            nodeName: {type: string}
                                            nodeSelector:
                                              additionalProperties: {type: string}
                                              type: object
                                              x-kubernetes-map-type: atomic
                                            os:
                                              properties:
                                                name: {type: string, default: ''}
                                              type: object
                                            overhead:
                                              additionalProperties: {x-kubernetes-int-or-string: true}
                                              type: object
                                            preemptionPolicy: {type: string}
                                            priority: {format: int32, type: integer}
                                            priorityClassName: {type: string}
                                            readinessGates:
                                              items:
                                                properties:
                                                  conditionType: {type: string, default: ''}
                                                type: object
                                              type: array
                                              x-kubernetes-list-type: atomic
                                            resourceClaims:
                                              items:
                                                properties:
                                                  name: {type: string, default: ''}
                                                  resourceClaimName: {type: string}
                                                  resourceClaimTemplateName: {type: string}
                                                type: object
                                              type: array
                                              x-kubernetes-list-map-keys: [name]
                                              x-kubernetes-list-type: map
                                            resources:
                                              properties:
                                                claims:
                                                  items:
                                                    properties:
                                                      name: {type: string, default: ''}
                                                      request: {type: string}
                                                    type: object
                                                  type: array
                                                  x-kubernetes-list-map-keys: [name]
                                                  x-kubernetes-list-type: map
                                                limits:
                                                  additionalProperties: {x-kubernetes-int-or-string: true}
                                                  type: object
                                                requests:
                                                  additionalProperties: {x-kubernetes-int-or-string: true}
                                                  type: object
                                              type: object
                                            restartPolicy: {type: string}
                                            runtimeClassName: {type: string}
                                            schedulerName: {type: string}
                                            schedulingGates:
                                              items:
                                                properties:
                                                  name: {type: string, default: ''}
                                                type: object
                                              type: array
                                              x-kubernetes-list-map-keys: [name]
                                              x-kubernetes-list-type: map
                                            schedulingGroup:
                                              properties:
                                                podGroupName: {type: string}
                                              type: object
                                            securityContext:
                                              properties:
                                                appArmorProfile:
                                                  properties:
                                                    localhostProfile: {type: string}
                                                    type: {type: string, default: ''}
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
                                                    type: {type: string, default: ''}
                                                  type: object
                                                supplementalGroups:
                                                  items: {format: int64, type: integer}
                                                  type: array
                                                  x-kubernetes-list-type: atomic
                                                supplementalGroupsPolicy: {type: string}
                                                sysctls:
                                                  items:
                                                    properties:
                                                      name: {type: string, default: ''}
                                                      value: {type: string, default: ''}
                                                    type: object
                                                  type: array
                                                  x-kubernetes-list-type: atomic
                                                windowsOptions:
                                                  properties:
                                                    gmsaCredentialSpec: {type: string}
                                                    gmsaCredentialSpecName: {type: string}
                                                    hostProcess: {type: boolean}
                                                    runAsUserName: {type: string}
                                                  type: object
                                              type: object
                                            serviceAccount: {type: string}
                                            serviceAccountName: {type: string}
                                            setHostnameAsFQDN: {type: boolean}
                                            shareProcessNamespace: {type: boolean}
                                            subdomain: {type: string}
                                            terminationGracePeriodSeconds: {format: int64, type: integer}
                                            tolerations:
                                              items:
                                                properties:
                                                  effect: {type: string}
                                                  key: {type: string}
                                                  operator: {type: string}
                                                  tolerationSeconds: {format: int64, type: integer}
                                                  value: {type: string}
                                                type: object
                                              type: array
                                              x-kubernetes-list-type: atomic
                                            topologySpreadConstraints:
                                              items:
                                                properties:
                                                  labelSelector:
                                                    properties:
                                                      matchExpressions:
                                                        items:
                                                          properties:
                                                            key: {type: string, default: ''}
                                                            operator: {type: string, default: ''}
                                                            values:
                                                              items: {type: string}
                                                              type: array
                                                              x-kubernetes-list-type: atomic
                                                          type: object
                                                        type: array
                                                        x-kubernetes-list-type: atomic
                                                      matchLabels:
                                                        additionalProperties: {type: string}
                                                        type: object
                                                    type: object
                                                    x-kubernetes-map-type: atomic
                                                  matchLabelKeys:
                                                    items: {type: string}
                                                    type: array
                                                    x-kubernetes-list-type: atomic
                                                  maxSkew: {format: int32, type: integer, default: 0}
                                                  minDomains: {format: int32, type: integer}
                                                  nodeAffinityPolicy: {type: string}
                                                  nodeTaintsPolicy: {type: string}
                                                  topologyKey: {type: string, default: ''}
                                                  whenUnsatisfiable: {type: string, default: ''}
                                                type: object
                                              type: array
                                              x-kubernetes-list-map-keys: [topologyKey, whenUnsatisfiable]
                                              x-kubernetes-list-type: map
                                            volumes:
                                              items:
                                                properties:
                                                  awsElasticBlockStore:
                                                    properties:
                                                      fsType: {type: string}
                                                      partition: {format: int32, type: integer}
                                                      readOnly: {type: boolean}
                                                      volumeID: {type: string, default: ''}
                                                    type: object
                                                  azureDisk:
                                                    properties:
                                                      cachingMode: {type: string, default: ReadWrite}
                                                      diskName: {type: string, default: ''}
                                                      diskURI: {type: string, default: ''}
                                                      fsType: {type: string, default: ext4}
                                                      kind: {type: string, default: Shared}
                                                      readOnly: {type: boolean, default: false}
                                                    type: object
                                                  azureFile:
                                                    properties:
                                                      readOnly: {type: boolean}
                                                      secretName: {type: string, default: ''}
                                                      shareName: {type: string, default: ''}
                                                    type: object
                                                  cephfs:
                                                    properties:
                                                      monitors:
                                                        items: {type: string}
                                                        type: array
                                                        x-kubernetes-list-type: atomic
                                                      path: {type: string}
                                                      readOnly: {type: boolean}
                                                      secretFile: {type: string}
                                                      secretRef:
                                                        properties:
                                                          name: {type: string, default: ''}
                                                        type: object
                                                        x-kubernetes-map-type: atomic
                                                      user: {type: string}
                                                    type: object
                                                  cinder:
                                                    properties:
                                                      fsType: {type: string}
                                                      readOnly: {type: boolean}
                                                      secretRef:
                                                        properties:
                                                          name: {type: string, default: ''}
                                                        type: object
                                                        x-kubernetes-map-type: atomic
                                                      volumeID: {type: string, default: ''}
                                                    type: object
                                                  configMap:
                                                    properties:
                                                      defaultMode: {format: int32, type: integer}
                                                      defaultUser: {format: int64, type: integer}
                                                      items:
                                                        items:
                                                          properties:
                                                            key: {type: string, default: ''}
                                                            mode: {format: int32, type: integer}
                                                            path: {type: string, default: ''}
                                                            user: {format: int64, type: integer}
                                                          type: object
                                                        type: array
                                                        x-kubernetes-list-type: atomic
                                                      name: {type: string, default: ''}
                                                      optional: {type: boolean}
                                                    type: object
                                                  csi:
                                                    properties:
                                                      driver: {type: string, default: ''}
                                                      fsType: {type: string}
                                                      nodePublishSecretRef:
                                                        properties:
                                                          name: {type: string, default: ''}
                                                        type: object
                                                        x-kubernetes-map-type: atomic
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
                                                                fieldPath: {type: string, default: ''}
                                                              type: object
                                                              x-kubernetes-map-type: atomic
                                                            mode: {format: int32, type: integer}
                                                            path: {type: string, default: ''}
                                                            resourceFieldRef:
                                                              properties:
                                                                containerName: {type: string}
                                                                divisor: {x-kubernetes-int-or-string: true}
                                                                resource: {type: string, default: ''}
                                                              type: object
                                                              x-kubernetes-map-type: atomic
                                                            user: {format: int64, type: integer}
                                                          type: object
                                                        type: array
                                                        x-kubernetes-list-type: atomic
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
                                                                x-kubernetes-list-type: set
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
                                                                x-kubernetes-list-type: atomic
                                                              dataSource:
                                                                properties:
                                                                  apiGroup: {type: string}
                                                                  kind: {type: string, default: ''}
                                                                  name: {type: string, default: ''}
                                                                type: object
                                                                x-kubernetes-map-type: atomic
                                                              dataSourceRef:
                                                                properties:
                                                                  apiGroup: {type: string}
                                                                  kind: {type: string, default: ''}
                                                                  name: {type: string, default: ''}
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
                                                                        key: {type: string, default: ''}
                                                                        operator: {type: string, default: ''}
                                                                        values:
                                                                          items: {type: string}
                                                                          type: array
                                                                          x-kubernetes-list-type: atomic
                                                                      type: object
                                                                    type: array
                                                                    x-kubernetes-list-type: atomic
                                                                  matchLabels:
                                                                    additionalProperties: {type: string}
                                                                    type: object
                                                                type: object
                                                                x-kubernetes-map-type: atomic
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
                                                        x-kubernetes-list-type: atomic
                                                      wwids:
                                                        items: {type: string}
                                                        type: array
                                                        x-kubernetes-list-type: atomic
                                                    type: object
                                                  flexVolume:
                                                    properties:
                                                      driver: {type: string, default: ''}
                                                      fsType: {type: string}
                                                      options:
                                                        additionalProperties: {type: string}
                                                        type: object
                                                      readOnly: {type: boolean}
                                                      secretRef:
                                                        properties:
                                                          name: {type: string, default: ''}
                                                        type: object
                                                        x-kubernetes-map-type: atomic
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
                                                      pdName: {type: string, default: ''}
                                                      readOnly: {type: boolean}
                                                    type: object
                                                  gitRepo:
                                                    properties:
                                                      directory: {type: string}
                                                      repository: {type: string, default: ''}
                                                      revision: {type: string}
                                                    type: object
                                                  glusterfs:
                                                    properties:
                                                      endpoints: {type: string, default: ''}
                                                      path: {type: string, default: ''}
                                                      readOnly: {type: boolean}
                                                    type: object
                                                  hostPath:
                                                    properties:
                                                      path: {type: string, default: ''}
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
                                                      iqn: {type: string, default: ''}
                                                      iscsiInterface: {type: string, default: default}
                                                      lun: {format: int32, type: integer, default: 0}
                                                      portals:
                                                        items: {type: string}
                                                        type: array
                                                        x-kubernetes-list-type: atomic
                                                      readOnly: {type: boolean}
                                                      secretRef:
                                                        properties:
                                                          name: {type: string, default: ''}
                                                        type: object
                                                        x-kubernetes-map-type: atomic
                                                      targetPortal: {type: string, default: ''}
                                                    type: object
                                                  name: {type: string, default: ''}
                                                  nfs:
                                                    properties:
                                                      path: {type: string, default: ''}
                                                      readOnly: {type: boolean}
                                                      server: {type: string, default: ''}
                                                    type: object
                                                  persistentVolumeClaim:
                                                    properties:
                                                      claimName: {type: string, default: ''}
                                                      readOnly: {type: boolean}
                                                    type: object
                                                  photonPersistentDisk:
                                                    properties:
                                                      fsType: {type: string}
                                                      pdID: {type: string, default: ''}
                                                    type: object
                                                  portworxVolume:
                                                    properties:
                                                      fsType: {type: string}
                                                      readOnly: {type: boolean}
                                                      volumeID: {type: string, default: ''}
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
                                                                          key: {type: string, default: ''}
                                                                          operator: {type: string, default: ''}
                                                                          values:
                                                                            items: {type: string}
                                                                            type: array
                                                                            x-kubernetes-list-type: atomic
                                                                        type: object
                                                                      type: array
                                                                      x-kubernetes-list-type: atomic
                                                                    matchLabels:
                                                                      additionalProperties: {type: string}
                                                                      type: object
                                                                  type: object
                                                                  x-kubernetes-map-type: atomic
                                                                name: {type: string}
                                                                optional: {type: boolean}
                                                                path: {type: string, default: ''}
                                                                signerName: {type: string}
                                                                user: {format: int64, type: integer}
                                                              type: object
                                                            configMap:
                                                              properties:
                                                                items:
                                                                  items:
                                                                    properties:
                                                                      key: {type: string, default: ''}
                                                                      mode: {format: int32, type: integer}
                                                                      path: {type: string, default: ''}
                                                                      user: {format: int64, type: integer}
                                                                    type: object
                                                                  type: array
                                                                  x-kubernetes-list-type: atomic
                                                                name: {type: string, default: ''}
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
                                                                          fieldPath: {type: string, default: ''}
                                                                        type: object
                                                                        x-kubernetes-map-type: atomic
                                                                      mode: {format: int32, type: integer}
                                                                      path: {type: string, default: ''}
                                                                      resourceFieldRef:
                                                                        properties:
                                                                          containerName: {type: string}
                                                                          divisor: {x-kubernetes-int-or-string: true}
                                                                          resource: {type: string, default: ''}
                                                                        type: object
                                                                        x-kubernetes-map-type: atomic
                                                                      user: {format: int64, type: integer}
                                                                    type: object
                                                                  type: array
                                                                  x-kubernetes-list-type: atomic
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
                                                                      key: {type: string, default: ''}
                                                                      mode: {format: int32, type: integer}
                                                                      path: {type: string, default: ''}
                                                                      user: {format: int64, type: integer}
                                                                    type: object
                                                                  type: array
                                                                  x-kubernetes-list-type: atomic
                                                                name: {type: string, default: ''}
                                                                optional: {type: boolean}
                                                              type: object
                                                            serviceAccountToken:
                                                              properties:
                                                                audience: {type: string}
                                                                expirationSeconds: {format: int64, type: integer}
                                                                path: {type: string, default: ''}
                                                                user: {format: int64, type: integer}
                                                              type: object
                                                          type: object
                                                        type: array
                                                        x-kubernetes-list-type: atomic
                                                    type: object
                                                  quobyte:
                                                    properties:
                                                      group: {type: string}
                                                      readOnly: {type: boolean}
                                                      registry: {type: string, default: ''}
                                                      tenant: {type: string}
                                                      user: {type: string}
                                                      volume: {type: string, default: ''}
                                                    type: object
                                                  rbd:
                                                    properties:
                                                      fsType: {type: string}
                                                      image: {type: string, default: ''}
                                                      keyring: {type: string, default: /etc/ceph/keyring}
                                                      monitors:
                                                        items: {type: string}
                                                        type: array
                                                        x-kubernetes-list-type: atomic
                                                      pool: {type: string, default: rbd}
                                                      readOnly: {type: boolean}
                                                      secretRef:
                                                        properties:
                                                          name: {type: string, default: ''}
                                                        type: object
                                                        x-kubernetes-map-type: atomic
                                                      user: {type: string, default: admin}
                                                    type: object
                                                  scaleIO:
                                                    properties:
                                                      fsType: {type: string, default: xfs}
                                                      gateway: {type: string, default: ''}
                                                      protectionDomain: {type: string}
                                                      readOnly: {type: boolean}
                                                      secretRef:
                                                        properties:
                                                          name: {type: string, default: ''}
                                                        type: object
                                                        x-kubernetes-map-type: atomic
                                                      sslEnabled: {type: boolean}
                                                      storageMode: {type: string, default: ThinProvisioned}
                                                      storagePool: {type: string}
                                                      system: {type: string, default: ''}
                                                      volumeName: {type: string}
                                                    type: object
                                                  secret:
                                                    properties:
                                                      defaultMode: {format: int32, type: integer}
                                                      defaultUser: {format: int64, type: integer}
                                                      items:
                                                        items:
                                                          properties:
                                                            key: {type: string, default: ''}
                                                            mode: {format: int32, type: integer}
                                                            path: {type: string, default: ''}
                                                            user: {format: int64, type: integer}
                                                          type: object
                                                        type: array
                                                        x-kubernetes-list-type: atomic
                                                      optional: {type: boolean}
                                                      secretName: {type: string}
                                                    type: object
                                                  storageos:
                                                    properties:
                                                      fsType: {type: string}
                                                      readOnly: {type: boolean}
                                                      secretRef:
                                                        properties:
                                                          name: {type: string, default: ''}
                                                        type: object
                                                        x-kubernetes-map-type: atomic
                                                      volumeName: {type: string}
                                                      volumeNamespace: {type: string}
                                                    type: object
                                                  vsphereVolume:
                                                    properties:
                                                      fsType: {type: string}
                                                      storagePolicyID: {type: string}
                                                      storagePolicyName: {type: string}
                                                      volumePath: {type: string, default: ''}
                                                    type: object
                                                type: object
                                              type: array
                                              x-kubernetes-list-map-keys: [name]
                                              x-kubernetes-list-type: map
                                          type: object
                                        metadata:
                                          properties:
                                            annotations:
                                              additionalProperties: {type: string}
                                              type: object
                                            finalizers:
                                              items: {type: string}
                                              type: array
                                              x-kubernetes-list-type: set
                                            labels:
                                              additionalProperties: {type: string}
                                              type: object
                                            name: {type: string}
                                            namespace: {type: string}
                                          type: object
                                      type: object
                                    parallelism: {description: 'How many pods, unless the group trains. 1, by default.', type: integer, format: int32}
                                    completions: {description: Must equal parallelism., type: integer, format: int32}
                                    completionMode: {description: 'Every pod gets an index, whatever this says.', type: string}
                                    backoffLimit: {description: 'How many failures are retried. 6, by default.', type: integer, format: int32}
                                    podFailurePolicy:
                                      type: object
                                      properties:
                                        rules:
                                          type: array
                                          items:
                                            type: object
                                            properties:
                                              action: {description: 'FailJob, Ignore or Count.', type: string}
                                              onExitCodes:
                                                type: object
                                                properties:
                                                  containerName: {type: string}
                                                  operator: {description: In or NotIn., type: string}
                                                  values:
                                                    type: array
                                                    items: {type: integer, format: int32}
                                              onPodConditions:
                                                type: array
                                                items:
                                                  type: object
                                                  properties:
                                                    type: {type: string}
                                                    status: {type: string}
                                    podReplacementPolicy: {description: A pod is always replaced only once it has gone., type: string}
                                    suspend: {description: Overridden by the job's., type: boolean}
                                    activeDeadlineSeconds: {description: Refused., type: integer, format: int64}
                                    backoffLimitPerIndex: {description: Refused., type: integer, format: int32}
                                    maxFailedIndexes: {description: Refused., type: integer, format: int32}
                                    ttlSecondsAfterFinished: {description: Refused., type: integer, format: int32}
                                    manualSelector: {description: Refused., type: boolean}
                                    managedBy: {description: Refused., type: string}
                                    selector: {description: Refused., type: object, x-kubernetes-preserve-unknown-fields: true}
                                    successPolicy: {description: Refused., type: object, x-kubernetes-preserve-unknown-fields: true}
                          required: [name]
                      network:
                        type: object
                        properties:
                          subdomain: {description: 'The name of the Service. The job''s, by default.', type: string}
                          enableDNSHostnames: {type: boolean}
                          publishNotReadyAddresses: {type: boolean}
                      successPolicy:
                        type: object
                        properties:
                          operator: {description: All or Any., type: string}
                          targetReplicatedJobs:
                            description: The groups that decide. All, by default.
                            type: array
                            items: {type: string}
                      failurePolicy:
                        type: object
                        properties:
                          maxRestarts: {type: integer, format: int32}
                          restartStrategy: {description: Recreate or BlockingRecreate. Both wait for the old pods to go., type: string}
                          rules:
                            description: The first that matches decides.
                            type: array
                            items:
                              type: object
                              properties:
                                name: {type: string}
                                action: {description: 'FailJobSet, RestartJobSet or RestartJobSetAndIgnoreMaxRestarts.', type: string}
                                onJobFailureReasons:
                                  type: array
                                  items: {type: string}
                                onJobFailureMessagePatterns:
                                  description: Refused.
                                  type: array
                                  items: {type: string}
                                targetReplicatedJobs:
                                  type: array
                                  items: {type: string}
                      startupPolicy:
                        type: object
                        properties:
                          startupPolicyOrder: {description: AnyOrder or InOrder., type: string}
                      coordinator:
                        description: The pod whose address every pod gets as a label.
                        type: object
                        properties:
                          replicatedJob: {type: string}
                          jobIndex: {type: integer, format: int32}
                          podIndex: {type: integer, format: int32}
                      volumeClaimPolicies:
                        type: array
                        items:
                          type: object
                          properties:
                            templates:
                              type: array
                              items:
                                type: object
                                properties:
                                  apiVersion: {type: string}
                                  kind: {type: string}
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
                                    description: The claim.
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
                                  status: {description: Not used., type: object, x-kubernetes-preserve-unknown-fields: true}
                            retentionPolicy:
                              type: object
                              properties:
                                whenDeleted: {description: 'Delete, the default, or Retain.', type: string}
                      ttlSecondsAfterFinished: {description: The TTL of a job that sets none., type: integer, format: int32}
                      suspend: {description: Overridden by the job's., type: boolean}
                      managedBy: {description: Refused., type: string}
