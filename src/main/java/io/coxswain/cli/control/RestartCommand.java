package io.coxswain.cli.control;

import io.coxswain.cli.client.JobName;
import io.coxswain.kube.StartupException;
import io.coxswain.model.Job;
import io.coxswain.model.RestartRequest;
import io.coxswain.model.status.ReasonCode;
import io.coxswain.text.Json;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import tools.jackson.databind.node.ObjectNode;

/** The {@code restart} command, which puts a {@link RestartRequest} on a job. */
@Command(
    name = "restart",
    header = "Begins a job's next attempt.",
    description = "All its replicas start afresh, from its present spec. It costs no retry.")
public final class RestartCommand implements Callable<Integer> {
  @Mixin JobPatch patch = new JobPatch();

  @Override
  public Integer call() throws InterruptedException {
    return patch.apply(RestartCommand::request);
  }

  private static JobPatch.Change request(Job job) {
    String title = JobName.title(job.id());
    if (job.runPolicy().suspend()) {
      throw new StartupException(title + " is suspended; it starts afresh when it is resumed");
    }
    if (job.runPolicy().managedElsewhere()) {
      throw new StartupException(title + " is managed by another controller");
    }
    if (!job.isValid() && job.status().recovery().reason() == ReasonCode.INVALID_SPEC) {
      throw new StartupException(title + " cannot restart: " + job.status().cause());
    }
    RestartRequest request = RestartRequest.of(job);
    ObjectNode fields = Json.object();
    fields.withObject("/metadata/annotations").put(RestartRequest.ANNOTATION, request.toString());
    return new JobPatch.Change(fields, "was asked to begin attempt " + (request.attempt() + 1));
  }
}
