"""Trains with XGBoost, and fails in the way that argv names."""
import os
import signal
import sys

import numpy as np
import xgboost as xgb
from xgboost.tracker import RabitTracker

fault, rank = sys.argv[1], int(os.environ["RANK"])
x = np.random.default_rng(rank).normal(size=(100, 4))


class Fault(xgb.callback.TrainingCallback):
    def after_iteration(self, model, epoch, evals_log):
        if epoch == 3 and rank == 1:
            os.kill(os.getpid(), signal.SIGKILL) if fault == "kill" else int("ten")


if fault == "labels":
    xgb.train({"objective": "binary:logistic"}, xgb.DMatrix(x, label=x[:, 0] * 9))
elif fault == "model":
    xgb.Booster(model_file="missing.json")
else:
    if rank == 0 and fault != "no-tracker":
        tracker = RabitTracker(n_workers=2, host_ip="127.0.0.1", port=29500, sortby="task")
        tracker.start()
    with xgb.collective.CommunicatorContext(
        dmlc_tracker_uri="127.0.0.1", dmlc_tracker_port=29500, dmlc_task_id=str(rank),
        dmlc_retry=2 if fault == "no-tracker" else 8,
    ):
        xgb.train({"nthread": 1}, xgb.DMatrix(x, label=x[:, 0]), 9, callbacks=[Fault()])
