package io.coxswain.cli.client;

import static java.util.Objects.requireNonNull;

import io.coxswain.kube.StartupException;
import io.coxswain.model.Job;
import io.coxswain.model.JobId;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Looks for a job in the cluster, and then in the history. Only the command's thread calls it. */
public final class JobLookup implements AutoCloseable {
  private final ClusterSession session;
  private final ServerFlags server;
  private final OperatorClient operator;
  private final Terminal terminal;
  private @Nullable WatchedJobs watched;

  public JobLookup(ClusterFlags cluster, ServerFlags server, Terminal terminal) {
    this.session =
        terminal.readArguments(
            () -> {
              cluster.namespace();
              server.check();
              return new ClusterSession(cluster);
            });
    this.server = server;
    this.operator = new OperatorClient(session, server);
    this.terminal = terminal;
  }

  /**
   * Starts watching the job, if it is in the cluster. With {@code --server} and no kubeconfig it
   * counts as absent, so that the operator is asked.
   *
   * @param uid empty for whichever job has the name
   */
  public Optional<Job> live(JobName name, String uid) throws InterruptedException {
    if (server.hasAddress() && session.serverIfConfigured().isEmpty()) {
      return Optional.empty();
    }
    watched = new WatchedJobs(session);
    return watched
        .followJob(name, terminal::note)
        .filter(job -> uid.isEmpty() || job.id().uid().equals(uid));
  }

  /** Throws {@link StartupException} if the history does not have the job. */
  public ArchivedJob recorded(JobName name, String uid) throws InterruptedException {
    return ArchivedJob.find(operator, session.namespace(), name, uid);
  }

  public ArchivedJob recorded(JobId job) {
    return new ArchivedJob(operator, job);
  }

  /** The watch that {@link #live} found a job with. */
  public WatchedJobs watched() {
    return requireNonNull(watched);
  }

  public ClusterSession session() {
    return session;
  }

  @Override
  public void close() {
    try (session;
        operator) {
      if (watched != null) {
        watched.close();
      }
    }
  }
}
