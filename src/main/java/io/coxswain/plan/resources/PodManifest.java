package io.coxswain.plan.resources;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.coxswain.agent.Wrapper;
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
import java.util.List;
import java.util.UUID;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Builds a replica's pod: the user's template unchanged, plus what the operator adds. */
public final class PodManifest {
  private static final int MAX_AFFINITY_WEIGHT = 100;

  private PodManifest() {}

  /**
   * The pod may depend on the recovery status as this pass leaves it, which the job does not have.
   */
  public static ObjectNode of(Job job, RecoveryStatus recovery, Role role, Replica replica) {
    boolean inPlace = job.restartsInPlace(recovery, replica);
    PodManifestBuilder pod =
        build(job, role, replica, recovery.attempt().incarnationOf(replica), inPlace);
    avoidNodes(recovery.avoidedNodes(), pod);
    if (inPlace) {
      pod.annotate(Labels.DIGEST, digestOf(job, role));
    }
    ObjectNode labels = pod.metadata().withObjectProperty("labels");
    ObjectNode manifest =
        ChildManifest.of(job.id(), ChildKind.POD, job.id().nameOf(replica), labels);
    manifest
        .withObjectProperty("metadata")
        .setAll(pod.metadata().retain("annotations", "finalizers"));
    return manifest.set("spec", pod.spec());
  }

  /**
   * Changes with anything that would change the wrapped pods of a role, such as its template or the
   * number of its peers. The first replica stands for all.
   */
  static String digestOf(Job job, Role role) {
    PodManifestBuilder pod =
        build(job, role, new Replica(role.key(), 0), PodIncarnation.FIRST, true);
    String text = Json.write(pod.metadata()) + Json.write(pod.spec());
    return UUID.nameUUIDFromBytes(text.getBytes(UTF_8)).toString();
  }

  private static PodManifestBuilder build(
      Job job, Role role, Replica replica, PodIncarnation incarnation, boolean inPlace) {
    PodManifestBuilder pod = role.template().newBuilder(incarnation.attempt());
    addIdentity(job, replica, pod);
    addRecovery(job, incarnation, role, replica, inPlace, pod);
    addNetworking(job, replica, pod);
    addPlacement(job, role, pod);
    addPromptLogging(job, pod);
    return pod;
  }

  /** A kind may change these labels. If they then name no replica, an annotation does. */
  private static void addIdentity(Job job, Replica replica, PodManifestBuilder pod) {
    ObjectNode labels = pod.metadata().withObjectProperty("labels");
    if (job.workload().isLead(replica)) {
      labels.put(Labels.JOB_ROLE, "master");
    }
    labels.setAll(Labels.of(job.id(), replica));
    job.workload().peerConfigurer().apply(replica, pod);
    if (!labels.has(Labels.ROLE)) {
      pod.annotate(Labels.REPLICA, replica.toString());
    }
  }

  /** A gang's members restart together, so no kubelet may restart one's program alone. */
  private static void addRecovery(
      Job job,
      PodIncarnation incarnation,
      Role role,
      Replica replica,
      boolean inPlace,
      PodManifestBuilder pod) {
    boolean inGang = job.isInGang(replica);
    RestartPolicy policy = inGang ? RestartPolicy.NEVER : role.restartPolicy().forKubelet();
    pod.spec().put("restartPolicy", policy.toString());
    pod.annotate(Labels.INCARNATION, incarnation.toString());
    // A template that was copied from a pod may still have these.
    pod.metadata()
        .withObjectProperty("annotations")
        .remove(List.of(Labels.WRAPPED_CONTAINERS, Labels.WRAPPER_COMMAND_TIME));
    if (inGang) {
      pod.annotate(Labels.GANG_MEMBER, "true");
    }
    if (inPlace) {
      Wrapper.addTo(pod, incarnation.attempt());
    } else if (inGang) {
      pod.env(Labels.ATTEMPT_VARIABLE, incarnation.attempt());
    }
  }

  /**
   * This is only a preference, beside the template's own affinity, so the pod can still be
   * scheduled wherever it could. A field selector takes one value, so each node has its own.
   */
  private static void avoidNodes(List<String> nodes, PodManifestBuilder pod) {
    if (nodes.isEmpty()) {
      return;
    }
    ArrayNode requirements =
        pod.spec()
            .withObject("/affinity/nodeAffinity")
            .withArrayProperty("preferredDuringSchedulingIgnoredDuringExecution")
            .addObject()
            .put("weight", MAX_AFFINITY_WEIGHT)
            .putObject("preference")
            .putArray("matchFields");
    nodes.forEach(
        node ->
            requirements
                .addObject()
                .put("key", "metadata.name")
                .put("operator", "NotIn")
                .putArray("values")
                .add(node));
  }

  private static void addNetworking(Job job, Replica replica, PodManifestBuilder pod) {
    if (pod.spec().path("hostNetwork").asBoolean(false)
        && Json.text(pod.spec(), "dnsPolicy").isEmpty()) {
      // Under the default policy such a pod uses its node's resolver, which knows no Service.
      pod.spec().put("dnsPolicy", "ClusterFirstWithHostNet");
    }
    if (job.sharesService() && job.workload().hasServices()) {
      pod.hostname(job.id().nameOf(replica), job.id().name());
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

  /** Adds what tells a gang scheduler when the pod may run. */
  private static void addPlacement(Job job, Role role, PodManifestBuilder pod) {
    GangScheduling scheduling = job.spec().scheduling();
    if (scheduling != null) {
      PodGroups.addMember(job.id(), scheduling, role, pod);
    }
  }
}
