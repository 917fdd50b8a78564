-- One job in version 1 of the schema, with every field that its timeline can have.
INSERT INTO jobs VALUES (1, 'u1', 'TFJob', 'ml', 'train', 'FAILED', 1767225600000, 1767227400000, 1767229200000, 42, 1, 1, 1767227400000, 4000);
INSERT INTO documents VALUES (1,
  '{"namespace": "ml", "kind": "TFJob", "name": "train", "uid": "u1", "state": "Failed", "labels": {"team": "speech"}, "result": "{\"loss\": 0.25}"}',
  '{"starting": 0.375, "training": 2.375, "stalled": 0.625, "recovering": 0.625}',
  '{"namespace": "ml", "kind": "TFJob", "name": "train", "uid": "u1", "state": "Failed", "labels": {"team": "speech"}, "result": "{\"loss\": 0.25}", "attempt": 1}',
  '{"apiVersion": "kubeflow.org/v1", "kind": "TFJob", "metadata": {"name": "train"}, "spec": {}}',
  '{
 "status": {
  "version": 42,
  "restarts": 1,
  "attempts": [
   {
    "start": "2026-01-01T00:00:00Z",
    "gangSize": 1,
    "underWay": true
   },
   {
    "number": 1,
    "start": "2026-01-01T00:20:00Z",
    "gangSize": 1,
    "underWay": true
   }
  ],
  "interruptions": [
   {
    "type": "REPLACEMENT",
    "time": "2026-01-01T00:20:00Z",
    "pod": "train-worker-0",
    "node": "gpu-0",
    "reason": "Stalled",
    "cause": "The job stalled",
    "stalledSince": "2026-01-01T00:15:00Z",
    "step": 90
   },
   {
    "number": 1,
    "type": "FAILURE",
    "time": "2026-01-01T00:30:00Z",
    "attempt": 1,
    "pod": "train-worker-0",
    "reason": "ALaterCode",
    "cause": "It failed"
   }
  ],
  "suspensions": [
   {
    "time": "2026-01-01T00:00:00Z",
    "resumeTime": "2026-01-01T00:00:00Z"
   }
  ],
  "ending": {
   "time": "2026-01-01T00:30:00Z",
   "outcome": "FAILED",
   "reason": "ALaterCode",
   "cause": "It failed",
   "pod": "train-worker-0"
  }
 },
 "pods": [
  {
   "uid": "p1",
   "name": "train-worker-0",
   "node": "gpu-1",
   "accelerators": 8.0,
   "part": "GANG_MEMBER",
   "firstAttempt": 1,
   "lastAttempt": 1,
   "created": "2026-01-01T00:20:00Z",
   "held": {
    "from": "2026-01-01T00:20:00Z",
    "to": "2026-01-01T00:30:00Z"
   },
   "ended": true,
   "runs": [
    {
     "attempt": 1,
     "number": 1,
     "start": "2026-01-01T00:21:00Z",
     "end": "2026-01-01T00:30:00Z",
     "failed": true,
     "followed": true,
     "firstStep": "2026-01-01T00:24:00Z"
    }
   ]
  }
 ],
 "series": [
  {
   "time": "2026-01-01T00:03:00Z",
   "step": 1,
   "epoch": 0,
   "loss": 2.5
  },
  {
   "time": "2026-01-01T00:15:00Z",
   "step": 90,
   "loss": 0.0
  },
  {
   "time": "2026-01-01T00:24:00Z",
   "attempt": 1,
   "step": 81
  }
 ],
 "watched": [
  {
   "from": "2026-01-01T00:00:00Z",
   "to": "2026-01-01T00:30:00Z"
  }
 ],
 "settledUntil": "2026-01-01T00:20:00Z"
}');
INSERT INTO labels VALUES (1, 'team', 'speech');
INSERT INTO results VALUES (1, 'loss', 0.25);
INSERT INTO spans VALUES (1, 1, 1767225600000, 1767225780000, 'starting', 0, 'train-worker-0', 'gpu-0', 8, '', '');
INSERT INTO spans VALUES (2, 1, 1767225780000, 1767226500000, 'training', 0, 'train-worker-0', 'gpu-0', 8, '', '');
INSERT INTO spans VALUES (3, 1, 1767226500000, 1767226800000, 'stalled', 0, 'train-worker-0', 'gpu-0', 8, 'Stalled', '');
INSERT INTO spans VALUES (4, 1, 1767226800000, 1767227040000, 'recovering', 1, 'train-worker-0', 'gpu-1', 8, 'Stalled', '');
INSERT INTO spans VALUES (5, 1, 1767227040000, 1767227400000, 'training', 1, 'train-worker-0', 'gpu-1', 8, '', '');
INSERT INTO logs VALUES (1, 0, 'train-worker-0', 0, 'tensorflow', 0, 'worker-0', 'gpu-0', 1767226800000, NULL, 1, 'step 90');
INSERT INTO scopes VALUES ('ml', 'TFJob');
UPDATE history_state SET instance = '0a1b2c3d', last_outcome = 1, recorded_until = 1767229200000;
