package io.coxswain.framework;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Comparator.comparingInt;

import io.coxswain.model.Replica;
import io.coxswain.model.Role;
import io.coxswain.model.Workload;
import io.coxswain.model.settings.Setting;
import io.coxswain.model.settings.Settings;
import io.coxswain.model.template.PodManifestBuilder;
import io.coxswain.text.Choices;
import io.coxswain.text.Json;
import io.coxswain.text.MessageText;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Applies the checks that hold for every kind, so that a job that can never run is refused before
 * it has pods.
 */
public final class JobValidator {
  private static final int MAX_NAME_LENGTH = 63;
  private static final Pattern DNS_1035 = Pattern.compile("[a-z]([-a-z0-9]*[a-z0-9])?");

  /**
   * Linux's MAX_ARG_STRLEN, which counts the name, the equals sign and the terminating zero too.
   */
  private static final int MAX_VARIABLE_BYTES = 128 * 1024;

  /** The largest request that the API server accepts. */
  private static final int MAX_POD_BYTES = 3 << 20;

  private JobValidator() {}

  static void check(JobReadContext job, Workload workload) {
    checkNames(job, workload);
    checkStartOrder(job, workload);
    checkService(job, workload);
    workload.roles().forEach(role -> checkVariables(job, workload, role));
  }

  /** Refuses a name that must be one label of a host name, and returns whether it is one. */
  public static boolean checkDnsLabel(JobReadContext job, String field, String name) {
    boolean valid = DNS_1035.matcher(name).matches();
    if (!valid) {
      job.refuse(
          field,
          MessageText.quote(name) + " is not a DNS-1035 label",
          "use lower-case letters, digits and hyphens, and start with a letter");
    }
    return valid;
  }

  private static void checkNames(JobReadContext job, Workload workload) {
    checkDnsLabel(job, "metadata.name", job.id().name());
    workload.roles().stream()
        .filter(role -> role.replicas() > 0)
        .map(role -> job.id().nameOf(last(role)))
        .max(comparingInt(String::length))
        .ifPresent(longest -> checkPodName(job, longest, ""));
  }

  /**
   * Refuses the job if a pod's name would be too long.
   *
   * @param when a prefix for the message, such as {@code "at max-instance, "}, or empty
   */
  public static void checkPodName(JobReadContext job, String pod, String when) {
    if (pod.length() > MAX_NAME_LENGTH) {
      job.refuse(
          "metadata.name",
          "%sthe pod name %s would be longer than %d characters"
              .formatted(when, MessageText.quote(pod), MAX_NAME_LENGTH),
          "shorten the job's name by "
              + MessageText.count(pod.length() - MAX_NAME_LENGTH, "character"));
    }
  }

  /**
   * Checks only the job's own annotation. An administrator's default applies to jobs of every kind,
   * so it may name roles that this job lacks.
   */
  private static void checkStartOrder(JobReadContext job, Workload workload) {
    if (job.settings().origin(Setting.START_ORDER) != Settings.Origin.ANNOTATION
        || job.awaited() != null) {
      return;
    }
    if (ordersItself(workload) && !job.settings().get(Setting.START_ORDER).isEmpty()) {
      job.refuse(
          AnnotationReader.fieldOf(Setting.START_ORDER),
          "the job's own fields say which of its pods start first",
          "remove the annotation");
      return;
    }
    for (String role : job.settings().get(Setting.START_ORDER)) {
      if (workload.role(role).isEmpty()) {
        job.refuse(
            AnnotationReader.fieldOf(Setting.START_ORDER),
            MessageText.quote(job.settings().text(Setting.START_ORDER))
                + " names a role that the job lacks, "
                + MessageText.quote(role),
            "use " + Choices.anyOf(workload.roles().stream().map(Role::name).toList()));
      }
    }
  }

  /** Another order on top of these could leave two roles waiting for each other. */
  private static boolean ordersItself(Workload workload) {
    return workload.dependencies().hasLauncher()
        || workload.dependencies().startRules().ordersRoles();
  }

  private static void checkService(JobReadContext job, Workload workload) {
    if (!workload.hasServices()
        && job.settings().origin(Setting.SERVICE) == Settings.Origin.ANNOTATION) {
      job.warn(
          Setting.SERVICE,
          "SettingIgnored",
          Setting.SERVICE.annotation()
              + " has no effect, because this kind of job fixes how its pods are named");
    }
  }

  private static void checkVariables(JobReadContext job, Workload workload, Role role) {
    if (role.replicas() == 0) {
      return;
    }
    PodManifestBuilder pod = role.template().newBuilder();
    workload.peerConfigurer().apply(last(role), pod);
    long allBytes = 0;
    for (ObjectNode container : pod.containers()) {
      for (JsonNode variable : container.path("env")) {
        String name = Json.text(variable, "name");
        int bytes = name.length() + Json.text(variable, "value").getBytes(UTF_8).length + 2;
        if (bytes > MAX_VARIABLE_BYTES) {
          job.refuse(
              "spec",
              "the variable %s of %s would take %d bytes, and Linux allows 128 KiB"
                  .formatted(MessageText.quote(name), role.name(), bytes),
              "shorten it; if it lists the replicas, use fewer or a shorter job name");
          return;
        }
        allBytes += bytes;
        if (allBytes > MAX_POD_BYTES) {
          job.refuse(
              "spec",
              "the variables of a pod of " + role.name() + " would take more than 3 MiB",
              "use fewer containers or replicas");
          return;
        }
      }
    }
  }

  private static Replica last(Role role) {
    return new Replica(role.key(), role.replicas() - 1);
  }
}
