package io.coxswain.history;

import io.coxswain.model.Job;
import io.coxswain.model.observed.ChildResource;
import java.util.List;
import tools.jackson.databind.node.ObjectNode;

/** Turns a job into the JSON that is recorded for it. Any thread may call it. */
public interface JobRenderer {
  ObjectNode summary(Job job);

  /** The result must hold no text from a log, since it is shown to whoever may get the job. */
  ObjectNode detail(Job job, List<ChildResource> children);
}
