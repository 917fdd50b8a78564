package io.coxswain.plan.resources;

import io.coxswain.model.ChildKind;
import io.coxswain.model.GangScheduling;
import io.coxswain.model.Job;
import io.coxswain.model.Labels;
import io.coxswain.model.Replica;
import io.coxswain.model.RestartPolicy;
import io.coxswain.model.Role;
import io.coxswain.model.observed.PodIncarnation;
import io.coxswain.model.settings.Setting;
import io.coxswain.model.status.RecoveryStatus;
import io.coxswain.model.template.PodManifestBuilder;
import io.coxswain.text.Durations;
import io.coxswain.text.Json;
import tools.jackson.databind.node.ObjectNode;

/** Builds a replica's pod: the user's template unchanged, plus what the operator adds. */
public final class PodManifest {
  private PodManifest() {}

  /**
   * The pod may depend on the recovery status as this pass leaves it, which the job does not have.
   */
  public static ObjectNode of(Job job, RecoveryStatus recovery, Role role, Replica replica) {
    PodManifestBuilder pod = role.template().newBuilder();
    job.workload().peerConfigurer().apply(replica, pod);
    addRecovery(job, recovery.attempt().incarnationOf(replica), role, replica, pod);
    addNetworking(job, replica, pod);
    addPlacement(job, role, pod);
    addPromptLogging(job, pod);
    if (job.workload().isLead(replica)) {
      pod.label(Labels.JOB_ROLE, "master");
    }
    ObjectNode labels =
        pod.metadata().withObjectProperty("labels").setAll(Labels.of(job.id(), replica));
    ObjectNode manifest =
        ChildManifest.of(job.id(), ChildKind.POD, job.id().nameOf(replica), labels);
    manifest
        .withObjectProperty("metadata")
        .setAll(pod.metadata().retain("annotations", "finalizers"));
    return manifest.set("spec", pod.spec());
  }

  /** A gang's members restart together, so no kubelet may restart one of them alone. */
  private static void addRecovery(
      Job job, PodIncarnation incarnation, Role role, Replica replica, PodManifestBuilder pod) {
    boolean inGang = job.isInGang(replica);
    RestartPolicy policy = inGang ? RestartPolicy.NEVER : role.restartPolicy().forKubelet();
    pod.spec().put("restartPolicy", policy.toString());
    pod.annotate(Labels.INCARNATION, incarnation.toString());
    if (inGang) {
      pod.annotate(Labels.GANG_MEMBER, "true").env(Labels.ATTEMPT_VARIABLE, incarnation.attempt());
    }
  }

  private static void addNetworking(Job job, Replica replica, PodManifestBuilder pod) {
    if (pod.spec().path("hostNetwork").asBoolean(false)
        && Json.text(pod.spec(), "dnsPolicy").isEmpty()) {
      // Under the default policy such a pod uses its node's resolver, which knows no Service.
      pod.spec().put("dnsPolicy", "ClusterFirstWithHostNet");
    }
    if (job.sharesService() && job.workload().hasServices()) {
      pod.spec().put("hostname", job.id().nameOf(replica)).put("subdomain", job.id().name());
    }
  }

  /**
   * The log API shows only lines that have ended and have left the program's buffer. With a
   * position of -1, tqdm ends each redraw of its bar with a line break. Rich, which Lightning uses,
   * draws nothing unless it is told that it has a terminal.
   */
  private static void addPromptLogging(Job job, PodManifestBuilder pod) {
    if (job.setting(Setting.PROGRESS).isEnabled()
        || !job.setting(Setting.STALL_TIMEOUT).equals(Durations.NEVER)) {
      pod.defaultEnv("PYTHONUNBUFFERED", 1)
          .defaultEnv("TQDM_POSITION", -1)
          .defaultEnv("TTY_COMPATIBLE", 1);
    }
  }

  /** Adds everything that tells a scheduler where or when the pod may run. */
  private static void addPlacement(Job job, Role role, PodManifestBuilder pod) {
    GangScheduling scheduling = job.spec().scheduling();
    if (scheduling != null) {
      PodGroups.addMember(job.id(), scheduling, role, pod);
    }
  }
}
