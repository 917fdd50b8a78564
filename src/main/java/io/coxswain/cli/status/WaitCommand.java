package io.coxswain.cli.status;

import io.coxswain.cli.client.ArchivedJob;
import io.coxswain.cli.client.ClusterFlags;
import io.coxswain.cli.client.ClusterSession;
import io.coxswain.cli.client.JobLookup;
import io.coxswain.cli.client.JobName;
import io.coxswain.cli.client.ServerFlags;
import io.coxswain.cli.client.Terminal;
import io.coxswain.cli.client.WatchedJobs;
import io.coxswain.kube.StartupException;
import io.coxswain.model.Job;
import io.coxswain.model.JobId;
import io.coxswain.text.Durations;
import io.coxswain.text.Json;
import io.coxswain.view.BadParameterException;
import io.coxswain.view.JobView;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;
import tools.jackson.databind.JsonNode;

/** The {@code wait} command, which tells a script how a job ended. */
@Command(
    name = "wait",
    header = "Waits until a job has ended.",
    description =
        "Prints nothing if the job succeeds. A job that has been deleted already is looked up in"
            + " the history.",
    sortOptions = false,
    exitCodeListHeading = "%nExit codes:%n",
    exitCodeList = {
      "0:The job succeeded",
      "1:The cluster cannot be read, or there is no such job",
      "2:The command line is wrong",
      "3:The job failed, or was deleted before it ended",
      "4:The --timeout passed"
    })
public final class WaitCommand implements Callable<Integer> {
  private static final int TIMED_OUT = 4;

  @Spec CommandSpec spec;

  @Parameters(paramLabel = JobName.LABEL, description = JobName.DESCRIPTION)
  String job = "";

  @Option(
      names = "--timeout",
      paramLabel = "DURATION",
      description = "Such as 90s or 12h. Default: never.")
  String timeout = "never";

  @Mixin ClusterFlags cluster = new ClusterFlags();
  @Mixin ServerFlags server = new ServerFlags();

  @Override
  public Integer call() throws InterruptedException {
    Terminal terminal = new Terminal(spec);
    JobName name = terminal.readArguments(() -> JobName.parse(job));
    Instant deadline = Instant.now().plus(terminal.readArguments(this::readTimeout));
    try (JobLookup lookup = new JobLookup(cluster, server, terminal)) {
      Job live = lookup.live(name, "").orElse(null);
      if (live != null) {
        StatusCommand.noteEditAfterFinishing(live, terminal);
        ClusterSession.reportOutages(true);
        return await(lookup, live.id(), deadline, terminal);
      }
      ArchivedJob recorded = lookup.recorded(name, "");
      JsonNode details = recorded.details();
      if (!details.hasNonNull("completionTime") && !details.hasNonNull("deletionTime")) {
        // Either the kubeconfig is of another cluster, or the history has yet to see the deletion.
        throw new StartupException(
            "the operator shows the job as %s, but your kubeconfig does not find it"
                .formatted(Json.text(details, "state")));
      }
      terminal.note(
          "the job of %s was found in the history".formatted(Json.text(details, "creationTime")));
      return outcomeOf(details, terminal);
    }
  }

  private Duration readTimeout() {
    try {
      return Durations.parse(timeout);
    } catch (IllegalArgumentException e) {
      throw new BadParameterException("--timeout", timeout, String.valueOf(e.getMessage()));
    }
  }

  private int await(JobLookup lookup, JobId id, Instant deadline, Terminal terminal)
      throws InterruptedException {
    WatchedJobs watched = lookup.watched();
    for (Optional<Job> seen = watched.find(id); seen.isPresent(); seen = watched.find(id)) {
      if (seen.get().isFinished()) {
        return outcomeOf(JobView.summary(seen.get()), terminal);
      }
      Duration left = Duration.between(Instant.now(), deadline);
      if (left.isNegative()) {
        terminal.note(
            "the job has not ended within %s: %s".formatted(timeout, seen.get().status().cause()));
        return TIMED_OUT;
      }
      watched.awaitChange(left.plusMillis(1));
    }
    if (watched.sawDeletionOf(id)) {
      return outcomeOf(Json.object(), terminal);
    }
    // The job went while the watch was down, so it may have finished and expired meanwhile.
    try {
      return outcomeOf(lookup.recorded(id).details(), terminal);
    } catch (StartupException e) {
      terminal.note(
          "the job was deleted unseen, and the history cannot say how it ended: " + e.getMessage());
      return StatusCommand.DID_NOT_SUCCEED;
    }
  }

  private static int outcomeOf(JsonNode job, Terminal terminal) {
    String state = Json.text(job, "state");
    if (state.equals("Succeeded")) {
      return ExitCode.OK;
    }
    terminal.note(
        state.equals("Failed")
            ? "the job failed: " + Json.text(job, "cause")
            : "the job was deleted before it ended");
    return StatusCommand.DID_NOT_SUCCEED;
  }
}
