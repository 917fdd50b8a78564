# Cases for promtool test rules. QueriesIT writes the two rule files. It names the queries of
# docs/metrics.md manual:1 and so on, and those of the dashboard by their panel and refId.
rule_files: [alerts.json, queries.json]
evaluation_interval: 1m
tests:
  - name: A series that is first scraped at 1 counts once
    interval: 1m
    input_series:
      - {series: 'training_operator_jobs_failed_total{job_namespace="ml", framework="jax", instance="a"}', values: '_x3 1x10'}
      - {series: 'coxswain_jobs_finished_total{state="Failed", reason="DeadlineExceeded"}', values: '_x3 1x10'}
    promql_expr_test:
      - expr: 'sum(increase(training_operator_jobs_failed_total[1d]))'
        eval_time: 10m
        exp_samples:
          - {labels: '{}', value: 0}
      - expr: 'manual:1'
        eval_time: 10m
        exp_samples:
          - {labels: 'manual:1{framework="jax"}', value: 1}
      - expr: 'manual:2'
        eval_time: 10m
        exp_samples:
          - {labels: 'manual:2{reason="DeadlineExceeded"}', value: 1}
      - expr: 'sum_over_time(panel:2C[10m])'
        eval_time: 10m
        exp_samples:
          - {labels: '{}', value: 1}

  - name: Counts survive a new pod and a restart of its container
    interval: 1m
    input_series:
      - {series: 'training_operator_jobs_failed_total{job_namespace="ml", framework="jax", instance="a"}', values: '0 1 2 stale'}
      - {series: 'training_operator_jobs_failed_total{job_namespace="ml", framework="jax", instance="b"}', values: '_x4 3 3 1 1 2 2'}
    promql_expr_test:
      - expr: 'manual:1'
        eval_time: 12m
        exp_samples:
          - {labels: 'manual:1{framework="jax"}', value: 7}
      - expr: 'sum_over_time(panel:2C[15m])'
        eval_time: 12m
        exp_samples:
          - {labels: '{}', value: 7}

  - name: Failed scrapes count nothing twice
    interval: 1m
    input_series:
      - {series: 'training_operator_jobs_failed_total{job_namespace="ml", framework="jax", instance="a"}', values: '0 5 5 stale _x20 5 6 6'}
    promql_expr_test:
      - expr: 'manual:1'
        eval_time: 30m
        exp_samples:
          - {labels: 'manual:1{framework="jax"}', value: 6}

  - name: A namespace that comes back after its series were zeroed counts again
    interval: 1m
    input_series:
      - {series: 'training_operator_jobs_failed_total{job_namespace="ml", framework="jax", instance="a"}', values: '1 1 0 0 stale _x5 1 1'}
    promql_expr_test:
      - expr: 'manual:1'
        eval_time: 15m
        exp_samples:
          - {labels: 'manual:1{framework="jax"}', value: 2}

  - name: Every counter of the dashboard shows its first value
    interval: 1m
    input_series:
      - {series: 'training_operator_jobs_created_total{job_namespace="ml", framework="jax", instance="a"}', values: '_x3 1x5'}
      - {series: 'training_operator_jobs_successful_total{job_namespace="ml", framework="jax", instance="a"}', values: '_x3 1x5'}
      - {series: 'training_operator_jobs_deleted_total{job_namespace="ml", framework="jax", instance="a"}', values: '_x3 1x5'}
      - {series: 'training_operator_jobs_restarted_total{job_namespace="ml", framework="jax", instance="a"}', values: '_x3 1x5'}
      - {series: 'coxswain_job_restarts_total{framework="jax", cause="failure"}', values: '_x3 1x5'}
      - {series: 'coxswain_api_requests_total{verb="PUT", code="409"}', values: '_x3 60x5'}
      - {series: 'coxswain_job_start_seconds_bucket{le="2"}', values: '_x3 1x5'}
      - {series: 'coxswain_job_start_seconds_bucket{le="+Inf"}', values: '_x3 1x5'}
      - {series: 'coxswain_job_recovery_seconds_bucket{le="2"}', values: '_x3 1x5'}
      - {series: 'coxswain_job_recovery_seconds_bucket{le="+Inf"}', values: '_x3 1x5'}
    promql_expr_test:
      - expr: 'sum(panel:2A)'
        eval_time: 3m
        exp_samples:
          - {labels: '{}', value: 1}
      - expr: 'sum(panel:2B)'
        eval_time: 3m
        exp_samples:
          - {labels: '{}', value: 1}
      - expr: 'sum(panel:2D)'
        eval_time: 3m
        exp_samples:
          - {labels: '{}', value: 1}
      - expr: 'sum(panel:3A)'
        eval_time: 3m
        exp_samples:
          - {labels: '{}', value: 1}
      - expr: 'sum(panel:4A)'
        eval_time: 3m
        exp_samples:
          - {labels: '{}', value: 1}
      - expr: 'sum(panel:5A)'
        eval_time: 3m
        exp_samples:
          - {labels: '{}', value: 1}
      - expr: 'sum(panel:6A)'
        eval_time: 3m
        exp_samples:
          - {labels: '{}', value: 1}
      - expr: 'sum(panel:9A)'
        eval_time: 3m
        exp_samples:
          - {labels: '{}', value: 1}
      - expr: 'sum(panel:2A)'
        eval_time: 4m
        exp_samples:
          - {labels: '{}', value: 0}

  - name: A job that two replicas report is shown once
    interval: 1m
    input_series:
      - {series: 'coxswain_jobs{job_namespace="ml", framework="jax", instance="a", state="Running"}', values: '3x2'}
      - {series: 'coxswain_jobs{job_namespace="ml", framework="jax", instance="b", state="Running"}', values: '3x2'}
    promql_expr_test:
      - expr: 'manual:3'
        eval_time: 1m
        exp_samples:
          - {labels: 'manual:3{state="Running"}', value: 3}
      - expr: 'sum(panel:1A)'
        eval_time: 1m
        exp_samples:
          - {labels: '{}', value: 3}

  - name: A first stall and a first burst of restarts alert, until they leave the window
    interval: 1m
    input_series:
      - {series: 'coxswain_ready', values: '1x70'}
      - {series: 'coxswain_job_restarts_total{framework="jax", cause="stall"}', values: '_x3 1x70'}
      - {series: 'training_operator_jobs_restarted_total{job_namespace="ml", framework="jax", instance="a"}', values: '_x3 11x70'}
      - {series: 'training_operator_jobs_restarted_total{job_namespace="ml", framework="jax", instance="b"}', values: '_x5 10x70'}
    promql_expr_test:
      - expr: 'count by (alertname) (ALERTS{alertstate="firing"})'
        eval_time: 4m
        exp_samples:
          - {labels: '{alertname="TrainingJobStalled"}', value: 1}
      - expr: 'count by (alertname) (ALERTS{alertstate="firing"})'
        eval_time: 6m
        exp_samples:
          - {labels: '{alertname="TrainingJobStalled"}', value: 1}
          - {labels: '{alertname="TrainingJobsRestartingOften"}', value: 1}
      - expr: 'count by (alertname) (ALERTS{alertstate="firing"})'
        eval_time: 40m
        exp_samples:
          - {labels: '{alertname="TrainingJobsRestartingOften"}', value: 1}
      - expr: 'count by (alertname) (ALERTS{alertstate="firing"})'
        eval_time: 68m
        exp_samples: []

  - name: The operator is down
    interval: 1m
    input_series:
      - {series: 'coxswain_ready', values: '1 1 0x10'}
    promql_expr_test:
      - expr: 'count by (alertname) (ALERTS{alertstate="firing"})'
        eval_time: 5m
        exp_samples: []
      - expr: 'count by (alertname) (ALERTS{alertstate="firing"})'
        eval_time: 8m
        exp_samples:
          - {labels: '{alertname="CoxswainDown"}', value: 1}

  - name: Lasting faults alert, each after its own time
    interval: 1m
    input_series:
      - {series: 'coxswain_ready', values: '1x70'}
      - {series: 'coxswain_shards_held', values: '60x40'}
      - {series: 'coxswain_shards', values: '64x40'}
      - {series: 'coxswain_unserved{subject="TFJob"}', values: '1x40'}
      - {series: 'coxswain_api_requests_total{code="200"}', values: '0+10x40'}
      - {series: 'coxswain_api_requests_total{code="500"}', values: '1+5x40'}
      - {series: 'coxswain_reconcile_errors_total', values: '1+1x40'}
      - {series: 'coxswain_reconcile_delay_seconds_bucket{le="5"}', values: '0x40'}
      - {series: 'coxswain_reconcile_delay_seconds_bucket{le="10"}', values: '0+1x40'}
      - {series: 'coxswain_reconcile_delay_seconds_bucket{le="+Inf"}', values: '0+1x40'}
      - {series: 'coxswain_jobs{job_namespace="ml", framework="jax", instance="a", state="Restarting"}', values: '1x40'}
      - {series: 'coxswain_jobs_awaiting_lost_node{job_namespace="ml", framework="jax", instance="a"}', values: '1x40'}
    promql_expr_test:
      - expr: 'count by (alertname) (ALERTS{alertstate="firing"})'
        eval_time: 1m
        exp_samples: []
      - expr: 'count by (alertname) (ALERTS{alertstate="firing"})'
        eval_time: 6m
        exp_samples:
          - {labels: '{alertname="CoxswainNotServing"}', value: 1}
          - {labels: '{alertname="CoxswainShardsUnheld"}', value: 1}
          - {labels: '{alertname="TrainingJobAwaitsLostNode"}', value: 1}
      - expr: 'count by (alertname) (ALERTS{alertstate="firing"})'
        eval_time: 31m
        exp_samples:
          - {labels: '{alertname="CoxswainNotServing"}', value: 1}
          - {labels: '{alertname="CoxswainShardsUnheld"}', value: 1}
          - {labels: '{alertname="TrainingJobAwaitsLostNode"}', value: 1}
          - {labels: '{alertname="CoxswainRequestsFailing"}', value: 1}
          - {labels: '{alertname="CoxswainPassesFailing"}', value: 1}
          - {labels: '{alertname="CoxswainFallingBehind"}', value: 1}
          - {labels: '{alertname="TrainingJobsNotRecovering"}', value: 1}

  - name: A node alerts once two jobs avoid it, however many replicas report them
    interval: 1m
    input_series:
      - {series: 'coxswain_node_avoiding_jobs{node="bad", instance="a"}', values: '1 2x8 stale'}
      - {series: 'coxswain_node_avoiding_jobs{node="bad", instance="b"}', values: '1 2x8 stale'}
      - {series: 'coxswain_node_avoiding_jobs{node="unlucky", instance="a"}', values: '1x12'}
      - {series: 'coxswain_node_avoiding_jobs{node="unlucky", instance="b"}', values: '1x12'}
    alert_rule_test:
      - {alertname: TrainingNodeAvoided, eval_time: 5m, exp_alerts: []}
      - alertname: TrainingNodeAvoided
        eval_time: 6m
        exp_alerts:
          - exp_labels: {node: bad, severity: warning}
            exp_annotations:
              summary: 2 jobs avoid the node bad
              description: Failures of each began there, so its hardware may be at fault. See docs/restart.md#bad-nodes.
      - {alertname: TrainingNodeAvoided, eval_time: 11m, exp_alerts: []}

  - name: Lost time is shown as the accelerators that were held, and a failing history alerts
    interval: 1m
    input_series:
      - {series: 'coxswain_accelerator_seconds_total{job_namespace="ml", phase="training"}', values: '0+960x10'}
      - {series: 'coxswain_accelerator_seconds_total{job_namespace="ml", phase="stalled"}', values: '0+480x10'}
      - {series: 'coxswain_history_up{instance="a"}', values: '1 1 0x4 1x4'}
      - {series: 'coxswain_history_lag_seconds{instance="a"}', values: '0+60x10'}
    promql_expr_test:
      - expr: 'panel:14A'
        eval_time: 5m
        exp_samples:
          - {labels: 'panel:14A{job_namespace="ml"}', value: 8}
      - expr: 'count(ALERTS{alertname="CoxswainHistoryNotRecording", alertstate="firing"})'
        eval_time: 6m
        exp_samples: []
      - expr: 'count(ALERTS{alertname="CoxswainHistoryNotRecording", alertstate="firing"})'
        eval_time: 8m
        exp_samples:
          - {labels: '{}', value: 1}
