package io.coxswain.view.history;

import io.coxswain.history.JobRenderer;
import io.coxswain.model.Job;
import io.coxswain.model.RetentionPolicy;
import io.coxswain.model.observed.ChildResource;
import io.coxswain.view.FailureLogView;
import io.coxswain.view.JobView;
import java.util.List;
import tools.jackson.databind.node.ObjectNode;

/** Renders a job for the history, as the API shows it to a caller who may not read logs. */
public record RecordedJobRenderer(RetentionPolicy retention) implements JobRenderer {
  private static final FailureLogView NO_LOGS =
      FailureLogView.withheld(
          "The job has been deleted. The history has the logs of its attempts.");

  @Override
  public ObjectNode summary(Job job) {
    return JobView.summary(job);
  }

  @Override
  public ObjectNode detail(Job job, List<ChildResource> children) {
    return JobView.detail(job, children, retention, NO_LOGS);
  }
}
