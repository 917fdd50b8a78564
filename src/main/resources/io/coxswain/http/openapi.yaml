openapi: 3.1.0
info:
  title: Coxswain
  version: v1
  description: >-
    What training jobs are doing, and why. Read-only, and served from any replica's cache.
    Fields are only ever added, so a client must ignore those that it does not know.
    A field that has no value is null.
security:
  - kubernetesToken: []
  - {}

paths:
  /api/v1/session:
    get:
      operationId: getSession
      summary: Who the caller is, and what this operator can show them.
      responses:
        "200":
          description: The session.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Session" }
        "400": { $ref: "#/components/responses/BadParameter" }
        "401": { $ref: "#/components/responses/NoToken" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "429": { $ref: "#/components/responses/TooMany" }
        "503": { $ref: "#/components/responses/Unavailable" }

  /api/v1/jobs:
    get:
      operationId: listJobs
      summary: A page of the jobs that the caller may list, by namespace, name and kind.
      parameters:
        - $ref: "#/components/parameters/namespace"
        - $ref: "#/components/parameters/kind"
        - $ref: "#/components/parameters/state"
        - $ref: "#/components/parameters/search"
        - $ref: "#/components/parameters/labelSelector"
        - $ref: "#/components/parameters/limit"
        - name: cursor
          in: query
          description: The value of `next` from the page before.
          schema: { type: string }
      responses:
        "200":
          description: A page.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Page" }
        "400": { $ref: "#/components/responses/BadParameter" }
        "401": { $ref: "#/components/responses/NoToken" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "429": { $ref: "#/components/responses/TooMany" }
        "503": { $ref: "#/components/responses/Unavailable" }

  /api/v1/jobs/{namespace}/{kind}/{name}:
    get:
      operationId: getJob
      summary: One job's details.
      parameters:
        - $ref: "#/components/parameters/jobNamespace"
        - $ref: "#/components/parameters/jobKind"
        - $ref: "#/components/parameters/jobName"
        - $ref: "#/components/parameters/uid"
      responses:
        "200":
          description: The job.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Story" }
        "400": { $ref: "#/components/responses/BadParameter" }
        "401": { $ref: "#/components/responses/NoToken" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "429": { $ref: "#/components/responses/TooMany" }
        "503": { $ref: "#/components/responses/Unavailable" }

  /api/v1/jobs/{namespace}/{kind}/{name}/history:
    get:
      operationId: getJobHistory
      summary: One job's attempts, steps and lost time.
      parameters:
        - $ref: "#/components/parameters/jobNamespace"
        - $ref: "#/components/parameters/jobKind"
        - $ref: "#/components/parameters/jobName"
        - $ref: "#/components/parameters/uid"
      responses:
        "200":
          description: The course of the job.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Course" }
        "400": { $ref: "#/components/responses/BadParameter" }
        "401": { $ref: "#/components/responses/NoToken" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "429": { $ref: "#/components/responses/TooMany" }
        "503": { $ref: "#/components/responses/Unavailable" }

  /api/v1/jobs/{namespace}/{kind}/{name}/manifest:
    get:
      operationId: getJobManifest
      summary: What is needed to create a job again. It needs a token, even on loopback.
      parameters:
        - $ref: "#/components/parameters/jobNamespace"
        - $ref: "#/components/parameters/jobKind"
        - $ref: "#/components/parameters/jobName"
        - $ref: "#/components/parameters/uid"
      responses:
        "200":
          description: The manifest.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Manifest" }
        "400": { $ref: "#/components/responses/BadParameter" }
        "401": { $ref: "#/components/responses/NoToken" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "429": { $ref: "#/components/responses/TooMany" }
        "503": { $ref: "#/components/responses/Unavailable" }

  /api/v1/jobs/{namespace}/{kind}/{name}/logs:
    get:
      operationId: getJobLogs
      summary: The end of one attempt's logs. It needs a token that may get pods/log.
      parameters:
        - $ref: "#/components/parameters/jobNamespace"
        - $ref: "#/components/parameters/jobKind"
        - $ref: "#/components/parameters/jobName"
        - $ref: "#/components/parameters/uid"
        - { name: attempt, in: query, description: "Counted from 0. The default is the latest that has begun.", schema: { type: integer, minimum: 0 } }
        - { name: replica, in: query, description: "Such as worker-1.", schema: { type: string } }
      responses:
        "200":
          description: The logs.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Logs" }
        "400": { $ref: "#/components/responses/BadParameter" }
        "401": { $ref: "#/components/responses/NoToken" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "429": { $ref: "#/components/responses/TooMany" }
        "503": { $ref: "#/components/responses/Unavailable" }

  /api/v1/history:
    get:
      operationId: listHistory
      summary: A page of the recorded jobs that the caller may list, newest first.
      parameters:
        - $ref: "#/components/parameters/namespace"
        - $ref: "#/components/parameters/kind"
        - $ref: "#/components/parameters/state"
        - $ref: "#/components/parameters/search"
        - $ref: "#/components/parameters/labelSelector"
        - $ref: "#/components/parameters/limit"
        - { name: cursor, in: query, description: "The value of `next` from the page before.", schema: { type: string } }
        - { name: sort, in: query, description: "A key of the jobs' results. Jobs without it come last.", schema: { type: string } }
        - { name: order, in: query, description: "The default is asc with `sort`, and desc without.", schema: { enum: [asc, desc] } }
      responses:
        "200":
          description: A page.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/HistoryPage" }
        "400": { $ref: "#/components/responses/BadParameter" }
        "401": { $ref: "#/components/responses/NoToken" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "429": { $ref: "#/components/responses/TooMany" }
        "503": { $ref: "#/components/responses/Unavailable" }

  /api/v1/usage:
    get:
      operationId: getUsage
      summary: The accelerator and pod hours of a period, by what they were spent on.
      parameters:
        - $ref: "#/components/parameters/namespace"
        - $ref: "#/components/parameters/kind"
        - $ref: "#/components/parameters/labelSelector"
        - { name: from, in: query, description: "A date in UTC, or an RFC 3339 time. The default is 30 days before `to`.", schema: { type: string } }
        - { name: to, in: query, description: "The first moment that is left out. The default is now.", schema: { type: string } }
        - { name: groupBy, in: query, description: "namespace, node, cause or label:KEY.", schema: { type: string, default: namespace } }
        - { name: format, in: query, description: "How to send it.", schema: { enum: [json, csv], default: json } }
      responses:
        "200":
          description: The usage.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Usage" }
            text/csv: {}
        "400": { $ref: "#/components/responses/BadParameter" }
        "401": { $ref: "#/components/responses/NoToken" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "429": { $ref: "#/components/responses/TooMany" }
        "503": { $ref: "#/components/responses/Unavailable" }

  /api/v1/outcomes:
    get:
      operationId: listOutcomes
      summary: The jobs that have finished since a cursor, each once, in the order of their recording.
      parameters:
        - $ref: "#/components/parameters/namespace"
        - $ref: "#/components/parameters/kind"
        - $ref: "#/components/parameters/state"
        - $ref: "#/components/parameters/search"
        - $ref: "#/components/parameters/labelSelector"
        - $ref: "#/components/parameters/limit"
        - { name: cursor, in: query, description: "A cursor from this feed, or now. Without one, the feed starts after the newest outcome that has been pruned.", schema: { type: string } }
      responses:
        "200":
          description: A part of the feed.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Outcomes" }
        "400": { $ref: "#/components/responses/BadParameter" }
        "401": { $ref: "#/components/responses/NoToken" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "410": { $ref: "#/components/responses/CursorExpired" }
        "429": { $ref: "#/components/responses/TooMany" }
        "503": { $ref: "#/components/responses/Unavailable" }

  /api/v1/events:
    get:
      operationId: watchJobs
      summary: Changes from now on, as server-sent events.
      description: >-
        An event's type is `changed` or `deleted`, and its data a Job. Nothing is replayed:
        open the stream, then list, and do both again when the stream ends.
      parameters:
        - $ref: "#/components/parameters/namespace"
        - $ref: "#/components/parameters/kind"
        - $ref: "#/components/parameters/state"
        - $ref: "#/components/parameters/search"
        - $ref: "#/components/parameters/labelSelector"
      responses:
        "200":
          description: The stream.
          content:
            text/event-stream: {}
        "400": { $ref: "#/components/responses/BadParameter" }
        "401": { $ref: "#/components/responses/NoToken" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "429": { $ref: "#/components/responses/TooMany" }
        "503": { $ref: "#/components/responses/Unavailable" }

  /api/v1/openapi.yaml:
    get:
      operationId: getSpecification
      security: []
      responses:
        "200": { description: This file., content: { application/yaml: {} } }

  /healthz:
    get:
      operationId: getHealth
      description: A stuck event loop gives no answer at all.
      security: []
      responses:
        "200": { description: "The process works. The text is ok, or names what is not served.", content: { text/plain: {} } }
        "503": { description: A watch is stuck., content: { application/problem+json: {} } }

  /readyz:
    get:
      operationId: getReadiness
      security: []
      responses:
        "200": { description: The caches have synced and every kind and shard is served., content: { text/plain: {} } }
        "503": { $ref: "#/components/responses/Unavailable" }

  /metrics:
    get:
      operationId: getMetrics
      security: []
      responses:
        "200": { description: Metrics in the Prometheus format., content: { text/plain: {} } }

  /:
    get:
      operationId: getPage
      security: []
      responses:
        "200": { description: The web page., content: { text/html: {} } }

  /assets/{file}:
    get:
      operationId: getPageFile
      description: The names of these files may change in any release.
      security: []
      parameters:
        - { name: file, in: path, required: true, schema: { type: string } }
      responses:
        "200": { description: A part of the page., content: { text/javascript: {}, text/css: {}, image/svg+xml: {} } }
        "404": { $ref: "#/components/responses/NotFound" }

components:
  securitySchemes:
    kubernetesToken:
      type: http
      scheme: bearer
      description: If the server listens on loopback and `http.auth` is `auto`, only logs and manifests need it.

  parameters:
    namespace: { name: namespace, in: query, schema: { type: string } }
    kind: { name: kind, in: query, description: "Such as TFJob, in any letter case.", schema: { type: string } }
    state: { name: state, in: query, description: "A job's state, in any letter case.", schema: { type: string } }
    search: { name: search, in: query, description: "A part of the name, in any letter case.", schema: { type: string } }
    labelSelector:
      name: labelSelector
      in: query
      description: A Kubernetes label selector for the jobs' own labels, such as `sweep=lr,stage in (train,eval)`.
      schema: { type: string }
    limit:
      name: limit
      in: query
      description: The maximum number of jobs in the page. Values above 1000 count as 1000.
      schema: { type: integer, minimum: 1, default: 500 }
    jobNamespace: { name: namespace, in: path, required: true, schema: { type: string } }
    jobKind: { name: kind, in: path, required: true, description: In any letter case., schema: { type: string } }
    jobName: { name: name, in: path, required: true, schema: { type: string } }
    uid: { name: uid, in: query, description: "Asks for this very job, even if it has been deleted.", schema: { type: string } }

  responses:
    BadParameter:
      description: A parameter is unknown, repeated or has a bad value.
      content: { application/problem+json: { schema: { $ref: "#/components/schemas/Problem" } } }
    NoToken:
      description: There is no token, or Kubernetes does not accept it.
      content: { application/problem+json: { schema: { $ref: "#/components/schemas/Problem" } } }
    Forbidden:
      description: The caller may not get the job, or the Host header is foreign.
      content: { application/problem+json: { schema: { $ref: "#/components/schemas/Problem" } } }
    NotFound:
      description: The job or file does not exist, or the route needs history.url.
      content: { application/problem+json: { schema: { $ref: "#/components/schemas/Problem" } } }
    CursorExpired:
      description: Outcomes after the cursor have been pruned, or the cursor is from another database.
      content: { application/problem+json: { schema: { $ref: "#/components/schemas/Problem" } } }
    TooMany:
      description: Too many streams are open, or too many callers are being checked.
      content: { application/problem+json: { schema: { $ref: "#/components/schemas/Problem" } } }
    Unavailable:
      description: The operator is starting or stopping, or cannot check the caller's access or reach the history's database.
      content: { application/problem+json: { schema: { $ref: "#/components/schemas/Problem" } } }

  schemas:
    Problem:
      type: object
      required: [title, status, detail]
      properties:
        title: { type: string }
        status: { type: integer }
        detail: { type: string }

    Session:
      type: object
      required: [user, connected, history, canListJobs]
      properties:
        user: { type: [string, "null"], description: The user that the token belongs to. Null without a valid token. }
        connected: { type: boolean, description: "False while the operator's watches are down, so that jobs may be out of date." }
        history: { type: boolean, description: Whether history.url is set. }
        canListJobs: { type: boolean, description: "Whether the caller may list a kind of job everywhere, or in a namespace that has jobs." }

    Page:
      type: object
      required: [items, next]
      properties:
        items: { type: array, items: { $ref: "#/components/schemas/Job" } }
        next: { type: [string, "null"], description: The cursor of the next page. Null on the last. }

    Job:
      type: object
      required:
        [namespace, kind, name, uid, state, reason, cause, creationTime, startTime, completionTime,
         deleting, restartCount, replicaCounts, progress, labels, result]
      properties:
        namespace: { type: string }
        kind: { type: string }
        name: { type: string }
        uid: { type: string }
        state: { enum: [Pending, Running, Restarting, Suspended, Succeeded, Failed] }
        reason:
          type: [string, "null"]
          description: >-
            The code for `cause`, such as DeadlineExceeded or BackoffLimitExceeded. docs/reasons.md lists the
            codes, and later releases may add more. Null if the job has no status yet, or if Kubeflow Training
            Operator or an earlier release wrote it.
        cause: { type: string, description: "Why the job is in its state, for people. Empty until it has a status." }
        creationTime: { type: string, format: date-time }
        startTime: { type: [string, "null"], format: date-time }
        completionTime: { type: [string, "null"], format: date-time }
        deleting: { type: boolean }
        restartCount: { type: integer, description: "Replacements, gang restarts and container restarts." }
        replicaCounts:
          type: object
          description: The counts of a finished job stay as they were when it ended.
          required: [desired, active, succeeded, failed]
          properties:
            desired: { type: integer }
            active: { type: integer }
            succeeded: { type: integer }
            failed: { type: integer }
        progress: { $ref: "#/components/schemas/Progress" }
        labels: { type: object, additionalProperties: { type: string } }
        result: { type: [string, "null"], description: What the deciding replica wrote to its termination log. }

    Progress:
      type: [object, "null"]
      description: How far training has got. Null until a step is seen in the logs, under coxswain.io/progress.
      required: [step, total, epoch, lastEpoch, stepsPerSecond, estimatedEndTime, estimateScope, lossNanSince, time]
      properties:
        step: { type: integer }
        total: { type: [integer, "null"], description: The step at which the count ends. }
        epoch: { type: [integer, "null"], description: Set if the steps are counted within an epoch. }
        lastEpoch: { type: [integer, "null"] }
        stepsPerSecond: { type: [number, "null"], description: Null unless the job is Running and its rate is known. }
        estimatedEndTime:
          type: [string, "null"]
          format: date-time
          description: When the steps that were left at `time` end at that rate. It may have passed.
        estimateScope: { enum: [training, epoch, null], description: What ends at `estimatedEndTime`. }
        lossNanSince: { type: [integer, "null"], description: The step since which the loss has been NaN. }
        time: { type: string, format: date-time, description: When this was recorded. }

    Story:
      description: A job's details.
      allOf: [{ $ref: "#/components/schemas/Job" }]
      required:
        [attempt, attemptStartTime, retries, containerRestarts, deleteTime, countsTowardsLimit, replicas, conditions,
         restarts, resizes, settings, recovery, runPolicy, warnings, failureLogs, suspensions, podAtFault, deletionTime]
      properties:
        attempt: { type: integer, description: Counted from 0. A gang restart or a suspension starts a new attempt. }
        attemptStartTime: { type: [string, "null"], format: date-time }
        retries: { type: integer, description: "Failures charged to backoffLimit, without container restarts." }
        containerRestarts: { type: integer, description: "Container restarts by kubelets, which backoffLimit bounds as a separate count." }
        deleteTime: { type: [string, "null"], format: date-time, description: When the finished job expires. }
        countsTowardsLimit:
          type: boolean
          description: The job may be deleted at any time to meet gc.max-finished-per-namespace.
        replicas: { type: array, items: { $ref: "#/components/schemas/Replica" } }
        conditions: { type: array, items: { $ref: "#/components/schemas/Condition" } }
        restarts: { type: array, description: "The last ten, oldest first.", items: { $ref: "#/components/schemas/Restart" } }
        suspensions: { type: array, description: "The last ten, oldest first.", items: { $ref: "#/components/schemas/Suspension" } }
        deletionTime: { type: [string, "null"], format: date-time, description: Null while the job exists. }
        podAtFault: { type: [string, "null"], description: The culprit's pod. }
        resizes: { type: array, description: "The last ten, oldest first.", items: { $ref: "#/components/schemas/Resize" } }
        settings: { type: array, items: { $ref: "#/components/schemas/Setting" } }
        recovery: { $ref: "#/components/schemas/Recovery" }
        runPolicy: { $ref: "#/components/schemas/RunPolicy" }
        warnings: { type: array, items: { type: string } }
        failureLogs: { $ref: "#/components/schemas/FailureLogs" }

    FailureLogs:
      type: object
      description: The end of the logs of the first and the latest failures, for callers who may get pods/log.
      required: [first, latest, unavailable]
      properties:
        first: { type: array, description: "At most three, likeliest cause first.", items: { $ref: "#/components/schemas/Excerpt" } }
        latest: { type: array, description: Empty until there has been a second failure., items: { $ref: "#/components/schemas/Excerpt" } }
        unavailable: { type: [string, "null"], description: "Why no logs are shown, such as the permission that the caller lacks." }

    Excerpt:
      type: object
      required: [pod, node, container, attempt, time, exitCode, error, text]
      properties:
        pod: { type: string }
        node: { type: [string, "null"] }
        container: { type: string }
        attempt: { type: integer }
        time: { type: string, format: date-time, description: When the container ended. }
        exitCode: { type: integer }
        error: { $ref: "#/components/schemas/ProgramError" }
        text: { type: string, description: At most the last 200 lines and 16 KiB. }

    ProgramError:
      type: [object, "null"]
      description: The error that the log shows. Null if none was recognised.
      required: [reason, summary, message, traceback]
      properties:
        reason: { type: string, description: "Its code, such as PythonException." }
        summary: { type: string, description: "Such as KeyError at train.py:43." }
        message: { type: [string, "null"], description: "The program's own message, in at most 1 KiB." }
        traceback: { type: [string, "null"], description: At most 8 KiB. }

    Replica:
      type: object
      required: [role, index, state, pod, node, exitCode, reason, message, containerRestarts]
      properties:
        role: { type: string }
        index: { type: integer }
        state: { enum: [Absent, Pending, Running, Terminating, Succeeded, Failed] }
        pod: { type: [string, "null"] }
        node: { type: [string, "null"] }
        exitCode: { type: [integer, "null"], description: How the main container last ended. }
        reason: { type: [string, "null"] }
        message: { type: [string, "null"], description: At most 300 bytes. A termination message is shown only to callers who may get pods/log. }
        containerRestarts: { type: integer }
        podName: { type: string, description: "The name that the replica's pods have, even while it has none." }
        initContainer: { type: [string, "null"], description: The init container that failed. The exit code and the message are then its own. }

    Condition:
      type: object
      required: [type, status, reason, message, lastTransitionTime]
      properties:
        type: { type: string }
        status: { type: string }
        reason: { type: string }
        message: { type: string }
        lastTransitionTime: { type: [string, "null"], format: date-time }

    Restart:
      type: object
      required: [time, attempt, attemptStartTime, pod, node, reason, cause, charged, container, error, step, epoch, repeats]
      properties:
        time: { type: string, format: date-time }
        attempt: { type: integer }
        attemptStartTime: { type: [string, "null"], format: date-time, description: When that attempt began. }
        pod: { type: [string, "null"] }
        node: { type: [string, "null"] }
        reason: { type: [string, "null"], description: "The code for `cause`, such as OutOfMemory. Null if an earlier release recorded the restart." }
        cause: { type: string }
        charged: { type: boolean, description: It counts towards backoffLimit. }
        container: { type: [string, "null"], description: Set if the kubelet restarted this container. }
        error: { type: [string, "null"], description: "The failure in short, such as KeyError at train.py:43." }
        step: { type: [integer, "null"], description: How far training had got. }
        epoch: { type: [integer, "null"], description: The epoch of that step. }
        repeats: { type: integer, description: How often the same error had come at the same step just before. }

    Suspension:
      type: object
      required: [time, resumeTime, attempt, attemptStartTime]
      properties:
        time: { type: string, format: date-time }
        resumeTime: { type: [string, "null"], format: date-time, description: Null while it lasts. }
        attempt: { type: integer, description: The attempt that it ended. }
        attemptStartTime: { type: [string, "null"], format: date-time }

    Resize:
      type: object
      required: [time, from, to, cause]
      properties:
        time: { type: string, format: date-time }
        from: { type: integer }
        to: { type: integer }
        cause: { type: string }

    Setting:
      type: object
      required: [name, value, origin]
      properties:
        name: { type: string }
        value: { type: string }
        origin: { enum: [default, cluster, namespace, annotation, status] }

    Recovery:
      type: object
      required: [gang, description, inPlace, avoidedNodes]
      properties:
        gang: { type: array, description: The roles whose loss restarts the whole job., items: { type: string } }
        description: { type: string, description: What restarts together and why. }
        inPlace: { type: boolean, description: Whether the gang's pods outlive its attempts. }
        avoidedNodes: { type: array, description: The nodes that the job's new pods avoid., items: { type: string } }

    RunPolicy:
      type: object
      required: [cleanPodPolicy, stopsPods, ttlSecondsAfterFinished, activeDeadlineSeconds, backoffLimit, suspend, managedElsewhere]
      properties:
        cleanPodPolicy: { enum: [None, Running, All] }
        stopsPods: { type: boolean, description: Pods that still run when the job ends are stopped and kept. }
        ttlSecondsAfterFinished: { type: [integer, "null"] }
        activeDeadlineSeconds: { type: [integer, "null"] }
        backoffLimit: { type: [integer, "null"] }
        suspend: { type: boolean }
        managedElsewhere: { type: boolean, description: spec.runPolicy.managedBy names another controller. }

    Phases:
      type: object
      description: An amount of time, by what it was spent on. The four parts add up to the total.
      required: [starting, training, stalled, recovering, total]
      properties:
        starting: { type: number }
        training: { type: number }
        stalled: { type: number }
        recovering: { type: number }
        total: { type: number }

    Period:
      type: object
      required: [from, to]
      properties:
        from: { type: string, format: date-time }
        to: { type: string, format: date-time }

    RecordedJob:
      allOf: [{ $ref: "#/components/schemas/Job" }]
      description: A job as it was last recorded.
      required: [deletionTime, acceleratorHours]
      properties:
        deletionTime: { type: [string, "null"], format: date-time, description: "Null while the job exists." }
        acceleratorHours: { $ref: "#/components/schemas/Phases" }

    HistoryPage:
      type: object
      required: [items, next]
      properties:
        items: { type: array, items: { $ref: "#/components/schemas/RecordedJob" } }
        next: { type: [string, "null"], description: "The cursor of the next page. Null on the last." }

    Outcome:
      allOf: [{ $ref: "#/components/schemas/RecordedJob" }]
      required: [cursor]
      properties:
        cursor: { type: string, description: "Continues the feed after this job." }

    Outcomes:
      type: object
      required: [items, next, more]
      properties:
        items: { type: array, items: { $ref: "#/components/schemas/Outcome" } }
        next: { type: string, description: "The cursor to ask with next, also if there are no items." }
        more: { type: boolean, description: "Whether to ask again at once." }

    Course:
      type: object
      required: [uid, attempts, restarts, series, time, acceleratorHours, podHours, gaps]
      properties:
        uid: { type: string }
        attempts: { type: array, items: { $ref: "#/components/schemas/Attempt" } }
        restarts: { type: array, items: { $ref: "#/components/schemas/RecordedRestart" } }
        series: { type: array, items: { $ref: "#/components/schemas/Step" } }
        time: { $ref: "#/components/schemas/Phases", description: "Seconds on the clock, without suspensions and gaps." }
        acceleratorHours: { $ref: "#/components/schemas/Phases" }
        podHours: { $ref: "#/components/schemas/Phases" }
        gaps: { type: array, items: { $ref: "#/components/schemas/Period" }, description: "The periods about which something is lost." }

    Attempt:
      type: object
      required: [number, startTime, trainingStartTime, endTime, outcome, reason, cause, pod, node, nodes, accelerators, firstStep, lastStep]
      properties:
        number: { type: integer }
        startTime: { type: [string, "null"], format: date-time }
        trainingStartTime: { type: [string, "null"], format: date-time }
        endTime: { type: [string, "null"], format: date-time }
        outcome: { enum: [Succeeded, Failed, Suspended, Restarted, Deleted, null], description: "Restarted means that a user asked for it. Null while it goes on." }
        reason: { type: [string, "null"] }
        cause: { type: [string, "null"] }
        pod: { type: [string, "null"], description: "The culprit's pod." }
        node: { type: [string, "null"], description: "The culprit's node." }
        nodes: { type: array, items: { type: string } }
        accelerators: { type: number }
        firstStep: { type: [integer, "null"] }
        lastStep: { type: [integer, "null"] }

    RecordedRestart:
      type: object
      required: [time, attempt, pod, node, reason, cause, step]
      properties:
        time: { type: string, format: date-time }
        attempt: { type: integer }
        pod: { type: [string, "null"] }
        node: { type: [string, "null"] }
        reason: { type: [string, "null"] }
        cause: { type: string }
        step: { type: [integer, "null"] }

    Step:
      type: object
      required: [time, attempt, step, epoch, loss]
      properties:
        time: { type: string, format: date-time }
        attempt: { type: integer }
        step: { type: integer }
        epoch: { type: [integer, "null"] }
        loss: { type: [number, "null"], description: "The latest that had been logged. Null if it was not finite." }

    Manifest:
      type: object
      required: [apiVersion, kind, metadata, spec]
      properties:
        apiVersion: { type: string }
        kind: { type: string }
        metadata: { type: object, description: "The name, the namespace, the labels and the annotations." }
        spec: { type: object }

    Logs:
      type: object
      required: [attempt, items]
      properties:
        attempt: { type: integer }
        items: { type: array, items: { $ref: "#/components/schemas/Log" }, description: "The culprit comes first." }

    Log:
      type: object
      required: [replica, pod, node, container, culprit, live, exitCode, truncated, text]
      properties:
        replica: { type: string }
        pod: { type: string }
        node: { type: [string, "null"] }
        container: { type: string }
        culprit: { type: boolean }
        live: { type: boolean, description: "The text comes from the kubelet, and not from the history." }
        exitCode: { type: [integer, "null"], description: "Null if the container still ran when it was read." }
        truncated: { type: boolean }
        text: { type: string, description: "At most the last 1,000 lines and 32 KiB." }

    UsageTotal:
      type: object
      required: [jobs, acceleratorHours, podHours]
      properties:
        jobs: { type: integer }
        acceleratorHours: { $ref: "#/components/schemas/Phases" }
        podHours: { $ref: "#/components/schemas/Phases" }

    UsageGroup:
      allOf: [{ $ref: "#/components/schemas/UsageTotal" }]
      required: [key]
      properties:
        key: { type: [string, "null"], description: "Null for time that has no cause, and for jobs that lack the label." }

    Usage:
      type: object
      required: [from, to, groupBy, items, total, gaps]
      properties:
        from: { type: string, format: date-time }
        to: { type: string, format: date-time }
        groupBy: { type: string }
        items: { type: array, items: { $ref: "#/components/schemas/UsageGroup" }, description: "The largest comes first." }
        total: { $ref: "#/components/schemas/UsageTotal" }
        gaps: { type: array, items: { $ref: "#/components/schemas/Period" }, description: "The periods in which no replica recorded." }
