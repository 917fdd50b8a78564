package io.coxswain.cli.control;

import io.coxswain.cli.client.ClusterFlags;
import io.coxswain.cli.client.ClusterSession;
import io.coxswain.cli.client.JobName;
import io.coxswain.cli.client.Terminal;
import io.coxswain.cli.client.WatchedJobs;
import io.coxswain.kube.StartupException;
import io.coxswain.kube.client.ApiPaths;
import io.coxswain.kube.client.ApiRequest;
import io.coxswain.model.Job;
import io.coxswain.model.JobId;
import java.util.List;
import java.util.function.Function;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;
import tools.jackson.databind.node.ObjectNode;

/**
 * The arguments of a command that changes one unfinished job, and the steps that all of them take.
 */
@Command(
    sortOptions = false,
    exitCodeListHeading = "%nExit codes:%n",
    exitCodeList = {
      "0:The job was changed, or needed no change",
      "1:There is no such job, or it cannot be changed",
      "2:The command line is wrong"
    })
final class JobPatch {
  @Spec(Spec.Target.MIXEE)
  CommandSpec spec;

  @Parameters(paramLabel = JobName.LABEL, description = JobName.DESCRIPTION)
  String job = "";

  @Mixin ClusterFlags cluster = new ClusterFlags();

  /**
   * What to do with a job.
   *
   * @param fields a merge patch, which is empty if the job needs no change
   * @param report what the user is told, after the job's name
   */
  record Change(ObjectNode fields, String report) {}

  /** The function throws {@link StartupException} to refuse the change. */
  int apply(Function<Job, Change> changeOf) throws InterruptedException {
    Terminal terminal = new Terminal(spec);
    JobName name = terminal.readArguments(() -> JobName.parse(job));
    terminal.readArguments(cluster::namespace);
    try (ClusterSession session = new ClusterSession(cluster);
        WatchedJobs watched = new WatchedJobs(session)) {
      Job found =
          watched
              .followJob(name, terminal::note)
              .orElseThrow(() -> new StartupException(name.absenceIn(session.namespace())));
      JobId id = found.id();
      if (found.isFinished() || found.deleting()) {
        throw new StartupException(
            "%s %s; use rerun to run it again"
                .formatted(
                    JobName.title(id), found.isFinished() ? "has ended" : "is being deleted"));
      }
      Change change = changeOf.apply(found);
      if (!change.fields().isEmpty()) {
        // The API server refuses another UID, so a job that has just taken the name is left alone.
        change.fields().withObjectProperty("metadata").put("uid", id.uid());
        session.require(
            "change the job",
            ApiRequest.mergePatch(
                    ApiPaths.object(id.kind(), id.namespace(), id.name()), change.fields())
                .metadataOnly());
      }
      terminal.print(List.of(JobName.title(id) + " " + change.report()));
      return ExitCode.OK;
    }
  }
}
