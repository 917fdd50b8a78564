package io.coxswain.operator.logs;

import static java.util.stream.Collectors.toSet;

import io.coxswain.diagnosis.ErrorFinder;
import io.coxswain.model.Job;
import io.coxswain.model.observed.ChildResource;
import io.coxswain.model.observed.LogDiagnosis;
import io.coxswain.model.observed.LogRequest;
import io.coxswain.model.observed.ProgramError;
import io.coxswain.model.settings.Setting;
import io.coxswain.text.LogPattern;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * Finds the errors in the logs of one job's failed containers. Reads run in the background, and
 * wake the job when they end. The operator's event loop owns it.
 */
public final class JobLogDiagnoses {
  private final FailureLogClient client;
  private final Supplier<Instant> clock;
  private final Runnable wake;
  private final Map<String, LogRequest> requests = new HashMap<>();
  private final Map<String, LogDiagnosis> diagnoses = new HashMap<>();

  public JobLogDiagnoses(FailureLogClient client, Supplier<Instant> clock, Runnable wake) {
    this.client = client;
    this.clock = clock;
    this.wake = wake;
  }

  /** Returns what is known by {@link LogRequest#key}, and forgets the pods that have gone. */
  public Map<String, LogDiagnosis> of(List<ChildResource> children) {
    if (!requests.isEmpty()) {
      Set<String> uids = children.stream().map(ChildResource::uid).collect(toSet());
      forget(log -> !uids.contains(log.uid()));
    }
    return Map.copyOf(diagnoses);
  }

  public void read(Job job, List<LogRequest> logs) {
    for (LogRequest log : logs) {
      // A container that its kubelet restarts for months must not fill the heap.
      forget(
          old ->
              old.uid().equals(log.uid())
                  && old.container().equals(log.container())
                  && old.run() < log.run() - 1);
      if (requests.putIfAbsent(log.key(), log) == null) {
        read(job, log);
      }
    }
  }

  private void read(Job job, LogRequest log) {
    Instant requestedAt = clock.get();
    diagnoses.put(log.key(), LogDiagnosis.pending(requestedAt));
    client
        .read(job.id(), log, text -> diagnose(job, log, text, requestedAt))
        .onSuccess(
            diagnosis -> {
              diagnoses.replace(log.key(), diagnosis.orElse(LogDiagnosis.unreadable(requestedAt)));
              wake.run();
            });
  }

  private static LogDiagnosis diagnose(Job job, LogRequest log, String text, Instant requestedAt) {
    ProgramError error =
        ErrorFinder.find(text, log.exitCode())
            .map(report -> new ProgramError(report.reason(), report.summary()))
            .orElse(null);
    return new LogDiagnosis(
        requestedAt,
        false,
        error,
        matches(job.setting(Setting.RETRY_ON_LOG), text),
        matches(job.setting(Setting.FATAL_ON_LOG), text));
  }

  private static boolean matches(Optional<LogPattern> pattern, String text) {
    return pattern.filter(each -> text.lines().anyMatch(each::isFoundIn)).isPresent();
  }

  private void forget(Predicate<LogRequest> outdated) {
    requests.values().removeIf(outdated);
    diagnoses.keySet().retainAll(requests.keySet());
  }
}
