package io.coxswain.cli.client;

import io.coxswain.framework.Framework;
import io.coxswain.kube.StartupException;
import io.coxswain.kube.client.ApiResponse;
import io.coxswain.model.JobId;
import io.coxswain.text.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;

/** One job as the operator knows it, whether or not it still exists. */
public record ArchivedJob(OperatorClient operator, JobId id) {
  /**
   * Finds the job of a name that is no longer in the cluster.
   *
   * @param uid empty for the newest job of that name
   * @throws StartupException if there is none, or if the history cannot be read
   */
  public static ArchivedJob find(
      OperatorClient operator, String namespace, JobName name, String uid)
      throws InterruptedException {
    String absence = name.absenceIn(namespace);
    List<JobId> found;
    try {
      found = search(operator, namespace, name, uid);
    } catch (StartupException e) {
      throw new StartupException(
          absence + ", and the history cannot be read: " + e.getMessage(), e);
    }
    if (found.isEmpty()) {
      throw new StartupException(
          absence + " or in its history" + (uid.isEmpty() ? "" : " with that UID"));
    }
    if (found.size() > 1) {
      throw JobName.ambiguous(found.stream());
    }
    return new ArchivedJob(operator, found.get(0));
  }

  public JsonNode details() throws InterruptedException {
    return operator.get(routeOf(id), Map.of("uid", id.uid()));
  }

  public JsonNode manifest() throws InterruptedException {
    return operator.get(routeOf(id) + "/manifest", Map.of("uid", id.uid()));
  }

  public JsonNode attempts() throws InterruptedException {
    return operator.get(routeOf(id) + "/history", Map.of("uid", id.uid())).path("attempts");
  }

  public JsonNode logs(int attempt) throws InterruptedException {
    return operator
        .get(routeOf(id) + "/logs", Map.of("uid", id.uid(), "attempt", Integer.toString(attempt)))
        .path("items");
  }

  /** A user may have rights to only some kinds, so a refusal counts only if all are refused. */
  private static List<JobId> search(
      OperatorClient operator, String namespace, JobName name, String uid)
      throws InterruptedException {
    if (!operator.get("/session", Map.of()).path("history").asBoolean(false)) {
      throw new StartupException("the operator keeps none, because its history.url is not set");
    }
    List<JobId> found = new ArrayList<>();
    int kindsLeft = name.kinds().size();
    for (Framework framework : name.kinds()) {
      JobId candidate = new JobId(framework.kind(), namespace, name.name(), uid);
      ApiResponse response = operator.send(routeOf(candidate) + "/history", Map.of("uid", uid));
      boolean skipped = response.notFound() || (response.code() == 403 && --kindsLeft > 0);
      if (!skipped) {
        found.add(
            new JobId(
                framework.kind(),
                namespace,
                name.name(),
                Json.text(operator.jsonOf(response), "uid")));
      }
    }
    return found;
  }

  private static String routeOf(JobId job) {
    return "/jobs/" + job.namespace() + "/" + job.kind().singular() + "/" + job.name();
  }
}
