package io.coxswain.plan.resources;

import static java.util.Objects.requireNonNull;

import io.coxswain.model.Replica;
import io.coxswain.model.observed.ObservedPod;
import io.coxswain.model.observed.RunStatus;
import io.coxswain.model.observed.WrapperCommand;
import io.coxswain.model.observed.WrapperCommand.Action;
import io.coxswain.model.observed.WrapperState;
import io.coxswain.plan.context.FollowUp;
import io.coxswain.plan.context.PlanContext;
import io.coxswain.plan.failure.InPlaceFailureDetector;
import io.coxswain.plan.lifecycle.StartOrderPolicy;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * Plans the commands to the wrappers of a job's pods. In a restart, each kept pod is told to stop.
 * Once all have, {@link PodCreation} has each join the next attempt in place of a new pod.
 */
public final class WrapperCommands {
  private final PlanContext context;

  /** Whether the programs that are restarted in place have all the peers that they need. */
  private final boolean gangIsComplete;

  private WrapperCommands(PlanContext context, KeptPods kept) {
    this.context = context;
    this.gangIsComplete = isGangComplete(context, kept);
  }

  /** Tells each kept pod about the current attempt, which stops any program of an earlier one. */
  public static ChildChanges stop(PlanContext context, KeptPods kept) {
    List<ChildAction> commands = new ArrayList<>();
    List<FollowUp> timeouts = new ArrayList<>();
    int attempt = context.attempt().number();
    for (ObservedPod pod : context.retiredPods()) {
      if (!kept.contains(pod)) {
        continue;
      }
      WrapperCommand last = commandOf(pod);
      if (last.attempt() < attempt) {
        WrapperCommand next =
            last.is(Action.WAIT)
                ? WrapperCommand.waitFor(attempt, last.run())
                : WrapperCommand.stop(attempt, last.run(), RestartGrace.inPlace(context, pod));
        commands.add(new ChildAction.Command(pod.name(), pod.uid(), last, next, pod.incarnation()));
      }
      timeouts.addAll(InPlaceFailureDetector.lateRestart(context, pod).followUps());
    }
    return new ChildChanges(List.copyOf(commands), List.copyOf(timeouts));
  }

  /** Starts the programs of the current attempt's pods that wait, and need not any longer. */
  public static ChildChanges start(PlanContext context, KeptPods kept) {
    List<ObservedPod> waiting =
        context.livePods().stream().filter(pod -> isWaiting(context, pod)).toList();
    if (waiting.isEmpty() || context.attempt().held() != null) {
      return ChildChanges.NONE;
    }
    WrapperCommands commands = new WrapperCommands(context, kept);
    return new ChildChanges(
        waiting.stream().filter(commands::mayStart).map(commands::next).toList(), List.of());
  }

  /** The command that would make each kept pod part of the current attempt. */
  static Map<Replica, ChildAction> join(PlanContext context, KeptPods kept) {
    if (kept.byReplica().isEmpty()) {
      return Map.of();
    }
    WrapperCommands commands = new WrapperCommands(context, kept);
    return kept.byReplica().values().stream()
        .collect(Collectors.toUnmodifiableMap(ObservedPod::replica, commands::next));
  }

  private ChildAction next(ObservedPod pod) {
    WrapperCommand last = commandOf(pod);
    int attempt = context.attempt().number();
    return new ChildAction.Command(
        pod.name(),
        pod.uid(),
        last,
        mayStart(pod)
            ? WrapperCommand.start(attempt, last.unusedRun())
            : WrapperCommand.waitFor(attempt, last.unusedRun()),
        context.attempt().incarnationOf(pod.replica()));
  }

  /**
   * A new pod's wrappers must be seen to work first. Those of a kept pod wait while a peer looks
   * for a node, pulls its image or is in a back-off. Their programs might not wait that long.
   */
  private boolean mayStart(ObservedPod pod) {
    WrapperState wrapper = requireNonNull(pod.wrapper());
    return wrapper.command().unusedRun() == 0 ? wrapper.isRunning() : gangIsComplete;
  }

  private static boolean isWaiting(PlanContext context, ObservedPod pod) {
    WrapperState wrapper = pod.wrapper();
    return wrapper != null
        && wrapper.command().is(Action.WAIT)
        && wrapper.command().attempt() == context.attempt().number()
        && wrapper.canRunAgain()
        && !pod.isDeleting();
  }

  /** Only the roles that the job's kind cannot train without are waited for. */
  private static boolean isGangComplete(PlanContext context, KeptPods kept) {
    return StartOrderPolicy.startableRoles(context).stream()
        .filter(role -> context.workload().dependencies().gang().contains(role.key()))
        .flatMap(role -> role.members().stream())
        .allMatch(
            replica ->
                context.attempt().hasEnded(replica)
                    || context
                        .podOf(replica)
                        .or(() -> kept.of(replica))
                        .filter(WrapperCommands::isAboutToRun)
                        .isPresent());
  }

  /** An init container is enough, since it may itself wait for the program of a kept pod. */
  private static boolean isAboutToRun(ObservedPod pod) {
    WrapperState wrapper = pod.wrapper();
    if (wrapper != null && wrapper.command().unusedRun() > 0) {
      return wrapper.runs().stream().noneMatch(RunStatus::waitsToRestart);
    }
    return pod.hasStarted() || (wrapper != null && wrapper.hasStarted());
  }

  private static WrapperCommand commandOf(ObservedPod pod) {
    return requireNonNull(pod.wrapper()).command();
  }
}
