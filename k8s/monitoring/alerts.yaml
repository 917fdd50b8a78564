# Alerts for the Prometheus Operator. For a plain Prometheus, what is under spec is a rule file.
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: coxswain
spec:
  groups:
    - name: coxswain-operator
      rules:
        - alert: CoxswainDown
          expr: absent(coxswain_ready == 1)
          for: 5m
          labels: {severity: critical}
          annotations:
            summary: No replica of Coxswain is serving
            description: Running pods carry on, but no job starts, recovers or ends. Read the operator's log.
        - alert: CoxswainShardsUnheld
          expr: sum by (job) (coxswain_shards_held) < max by (job) (coxswain_shards)
          for: 5m
          labels: {severity: critical}
          annotations:
            summary: Some of Coxswain's shards have no owner
            description: Their jobs neither start nor recover. Check that the replicas can write their Leases, and that all are scraped.
        - alert: CoxswainNotServing
          expr: max by (subject) (coxswain_unserved) == 1
          for: 2m
          labels: {severity: critical}
          annotations:
            summary: "Coxswain does not serve: {{ $labels.subject }}"
            description: Those jobs neither start nor recover. The operator's /readyz and its log say why.
        - alert: CoxswainRequestsFailing
          expr: |
            sum(rate(coxswain_api_requests_total{code=~"none|401|429|5.."}[5m]))
              / sum(rate(coxswain_api_requests_total[5m])) > 0.1
          for: 10m
          labels: {severity: warning}
          annotations:
            summary: The API server fails or throttles {{ $value | humanizePercentage }} of Coxswain's requests
            description: Jobs start and recover late. Check the API server, its webhooks and the operator's credentials.
        - alert: CoxswainPassesFailing
          expr: sum(rate(coxswain_reconcile_errors_total[5m])) > 0
          for: 15m
          labels: {severity: warning}
          annotations:
            summary: Passes over a job keep ending in an exception
            description: That job makes no progress. The operator's log names it.
        - alert: CoxswainFallingBehind
          expr: histogram_quantile(0.9, sum by (le) (rate(coxswain_reconcile_delay_seconds_bucket[5m]))) > 5
          for: 15m
          labels: {severity: warning}
          annotations:
            summary: A tenth of passes wait for over 5 s
            description: The API server is slow, or the operator is short of CPU.
        - alert: CoxswainHistoryNotRecording
          expr: count(coxswain_history_up == 0 or coxswain_history_lag_seconds > 120) > 0
          for: 5m
          labels: {severity: warning}
          annotations:
            summary: Coxswain cannot write its history
            description: The database is down, full or slow. Jobs go on, but once history.gc-wait has passed, finished ones are deleted before they are recorded. The operator's log has the cause.
    - name: coxswain-jobs
      rules:
        - alert: TrainingJobsNotRecovering
          expr: max by (job_namespace, framework) (coxswain_jobs{state="Restarting"}) > 0
          for: 30m
          labels: {severity: warning}
          annotations:
            summary: In {{ $labels.job_namespace }}, some {{ $labels.framework }} job has been Restarting for 30 minutes
            description: Its other pods may hold GPUs meanwhile. The job's status says what it waits for.
        - alert: TrainingJobAwaitsLostNode
          expr: max by (job_namespace, framework) (coxswain_jobs_awaiting_lost_node) > 0
          for: 5m
          labels: {severity: warning}
          annotations:
            summary: In {{ $labels.job_namespace }}, some {{ $labels.framework }} job waits for a lost node
            description: Its process may still be training there, so it is not replaced. Turn the machine off, then run the command in the job's status.
        # These two add up the growth in each minute, because increase() misses the first value of a new series.
        - alert: TrainingJobsRestartingOften
          expr: |
            sum_over_time(sum by (job_namespace, framework) (
              last_over_time(training_operator_jobs_restarted_total[1m])
                - last_over_time(training_operator_jobs_restarted_total[1h] offset 1m) >= 0
              or last_over_time(training_operator_jobs_restarted_total[1m])
            )[1h:1m]) > 20
          labels: {severity: warning}
          annotations:
            summary: In {{ $labels.job_namespace }}, {{ $labels.framework }} jobs had over 20 restarts in an hour
            description: Look for a bad node, a container that keeps crashing, or a job with a high backoffLimit. Each job's status lists its last ten restarts.
        - alert: TrainingJobStalled
          expr: |
            sum_over_time(sum by (framework) (
              last_over_time(coxswain_job_restarts_total{cause="stall"}[1m])
                - last_over_time(coxswain_job_restarts_total{cause="stall"}[1h] offset 1m) >= 0
              or last_over_time(coxswain_job_restarts_total{cause="stall"}[1m])
            )[30m:1m]) > 0
          labels: {severity: info}
          annotations:
            summary: A {{ $labels.framework }} job was restarted because it logged nothing or made no step
            description: It hung, or its stall-timeout is shorter than a quiet phase of its work.
        - alert: TrainingNodeAvoided
          expr: max by (node) (coxswain_node_avoiding_jobs) >= 2
          for: 5m
          labels: {severity: warning}
          annotations:
            summary: "{{ $value }} jobs avoid the node {{ $labels.node }}"
            description: Failures of each began there, so its hardware may be at fault. See docs/restart.md#bad-nodes.
