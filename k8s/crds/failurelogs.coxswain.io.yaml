# Generated from the Java model by: mvn -Dquick test -Dtest=CrdsTest -Dregenerate
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: failurelogs.coxswain.io
  annotations: {helm.sh/resource-policy: keep, argocd.argoproj.io/sync-options: 'Prune=false,Delete=false', kustomize.toolkit.fluxcd.io/prune: disabled}
spec:
  group: coxswain.io
  scope: Namespaced
  names: {kind: FailureLog, listKind: FailureLogList, plural: failurelogs, singular: failurelog}
  versions:
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        properties:
          first:
            description: The containers of the job's first failure, likeliest cause first.
            type: array
            items:
              type: object
              properties:
                pod: {type: string}
                node: {type: string}
                container: {type: string}
                attempt: {description: 'The job''s attempt, counted from 0.', type: integer, format: int32}
                generation: {description: How many pods the replica had had before in this attempt., type: integer, format: int32}
                restarts: {description: How often the container had been restarted in this pod., type: integer, format: int32}
                time: {description: When the container ended., type: string, format: date-time}
                exitCode: {type: integer, format: int32}
                blamed: {description: The job's status named this pod as the cause., type: boolean}
                text: {description: At most the last 200 lines and 16384 bytes., type: string}
                error:
                  description: The error that the log shows, if one was recognised.
                  type: object
                  properties:
                    reason: {description: 'The code of the error, such as PythonException.', type: string}
                    summary: {description: The error as the job's status names it., type: string}
                    message: {description: 'The program''s own message, in at most 1024 bytes.', type: string}
                    traceback: {description: 'Its traceback, if it has one, in at most 8192 bytes.', type: string}
                  required: [reason]
              required: [time]
          latest:
            description: Those of its latest failure. Empty until there has been a second.
            type: array
            items:
              type: object
              properties:
                pod: {type: string}
                node: {type: string}
                container: {type: string}
                attempt: {description: 'The job''s attempt, counted from 0.', type: integer, format: int32}
                generation: {description: How many pods the replica had had before in this attempt., type: integer, format: int32}
                restarts: {description: How often the container had been restarted in this pod., type: integer, format: int32}
                time: {description: When the container ended., type: string, format: date-time}
                exitCode: {type: integer, format: int32}
                blamed: {description: The job's status named this pod as the cause., type: boolean}
                text: {description: At most the last 200 lines and 16384 bytes., type: string}
                error:
                  description: The error that the log shows, if one was recognised.
                  type: object
                  properties:
                    reason: {description: 'The code of the error, such as PythonException.', type: string}
                    summary: {description: The error as the job's status names it., type: string}
                    message: {description: 'The program''s own message, in at most 1024 bytes.', type: string}
                    traceback: {description: 'Its traceback, if it has one, in at most 8192 bytes.', type: string}
                  required: [reason]
              required: [time]
          apiVersion: {type: string}
          kind: {type: string}
          metadata: {type: object}
        description: The end of the logs of a job's first and latest failures.
