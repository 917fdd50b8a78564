-- Runs on SQLite and on PostgreSQL. A released migration is never changed: add another.
-- Times are milliseconds since 1970. Text that is not known is empty.

CREATE TABLE jobs (
  id ${generated_id} PRIMARY KEY,
  uid TEXT NOT NULL UNIQUE,
  kind TEXT NOT NULL,
  namespace TEXT NOT NULL,
  name TEXT NOT NULL,
  state TEXT NOT NULL,
  created_at BIGINT NOT NULL,
  recorded_at BIGINT NOT NULL,
  deleted_at BIGINT,
  -- The resourceVersion that the documents describe.
  version BIGINT NOT NULL DEFAULT 0,
  -- 1 once the job has ended and its logs are stored.
  complete INTEGER NOT NULL DEFAULT 0,
  -- The job's place in the feed of finished jobs.
  outcome_position BIGINT UNIQUE,
  -- Usage before this time has been added to some replica's metrics.
  counted_until BIGINT NOT NULL DEFAULT 0,
  -- The size of all the job's rows, for the retention.
  bytes BIGINT NOT NULL DEFAULT 0
);
CREATE INDEX jobs_by_creation ON jobs (created_at, id);
CREATE INDEX jobs_by_namespace ON jobs (namespace, created_at, id);
CREATE INDEX jobs_by_state ON jobs (state, created_at, id);
CREATE INDEX jobs_by_name ON jobs (name, namespace, created_at, id);
CREATE INDEX jobs_by_deletion ON jobs (deleted_at, bytes);

-- JSON, kept apart so that scans of the jobs stay small.
CREATE TABLE documents (
  job BIGINT PRIMARY KEY REFERENCES jobs ON DELETE CASCADE,
  summary TEXT NOT NULL,
  accelerator_hours TEXT NOT NULL DEFAULT '{}',
  detail TEXT NOT NULL,
  manifest TEXT NOT NULL,
  timeline TEXT NOT NULL DEFAULT '{}'
);

CREATE TABLE labels (
  job BIGINT NOT NULL REFERENCES jobs ON DELETE CASCADE,
  name TEXT NOT NULL,
  value TEXT NOT NULL,
  PRIMARY KEY (job, name)
);
CREATE INDEX labels_by_value ON labels (name, value, job);

-- The numbers of a result that is a JSON object.
CREATE TABLE results (
  job BIGINT NOT NULL REFERENCES jobs ON DELETE CASCADE,
  name TEXT NOT NULL,
  value DOUBLE PRECISION NOT NULL,
  PRIMARY KEY (job, name)
);
CREATE INDEX results_by_value ON results (name, value, job);

-- A period that one pod spent in one phase. These are derived from the timeline.
CREATE TABLE spans (
  id ${generated_id} PRIMARY KEY,
  job BIGINT NOT NULL REFERENCES jobs ON DELETE CASCADE,
  starts_at BIGINT NOT NULL,
  ends_at BIGINT NOT NULL,
  phase TEXT NOT NULL,
  attempt INTEGER NOT NULL,
  pod TEXT NOT NULL,
  node TEXT NOT NULL,
  accelerators DOUBLE PRECISION NOT NULL,
  cause TEXT NOT NULL,
  fault_node TEXT NOT NULL
);
CREATE INDEX spans_by_job ON spans (job, ends_at);
CREATE INDEX spans_by_time ON spans (ends_at, starts_at);

CREATE TABLE logs (
  job BIGINT NOT NULL REFERENCES jobs ON DELETE CASCADE,
  attempt INTEGER NOT NULL,
  pod TEXT NOT NULL,
  generation INTEGER NOT NULL,
  container TEXT NOT NULL,
  run INTEGER NOT NULL,
  replica TEXT NOT NULL,
  node TEXT NOT NULL,
  ended_at BIGINT NOT NULL,
  exit_code INTEGER,
  truncated INTEGER NOT NULL,
  text TEXT NOT NULL,
  PRIMARY KEY (job, attempt, pod, generation, container, run)
);

-- The kinds that have had a job in each namespace, for checking a caller's rights.
CREATE TABLE scopes (
  namespace TEXT NOT NULL,
  kind TEXT NOT NULL,
  PRIMARY KEY (namespace, kind)
);

-- The periods in which no replica recorded.
CREATE TABLE gaps (
  starts_at BIGINT PRIMARY KEY,
  ends_at BIGINT NOT NULL
);

-- Exactly one row.
CREATE TABLE history_state (
  instance TEXT PRIMARY KEY,
  last_outcome BIGINT NOT NULL,
  pruned_outcome BIGINT NOT NULL,
  recorded_until BIGINT NOT NULL
);
INSERT INTO history_state VALUES ('${instance}', 0, 0, 0);
