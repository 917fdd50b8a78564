package io.coxswain.framework.trainjob;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.coxswain.framework.JobValidator;
import io.coxswain.model.ChildKind;
import io.coxswain.model.DesiredResource;
import io.coxswain.model.JobId;
import io.coxswain.model.Replica;
import io.coxswain.model.template.PodManifestBuilder;
import io.coxswain.text.Json;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Predicate;
import tools.jackson.databind.node.ObjectNode;

/**
 * Gives a TrainJob's pods the host names, labels and variables that JobSet and its Jobs would give
 * them. Kubeflow's SDK and Kueue find the pods by those.
 *
 * @param subdomain empty if the pods have no names in DNS
 * @param coordinator the address of the runtime's coordinator, or empty
 */
record JobSetLayout(JobId job, List<JobGroup> groups, String subdomain, String coordinator) {
  private static final String PREFIX = "jobset.sigs.k8s.io/";
  private static final String INDEX = "batch.kubernetes.io/job-completion-index";

  /** The field that holds a pod's index within its Job. */
  static final String INDEX_FIELD = "metadata.annotations['" + INDEX + "']";

  static JobSetLayout of(TrainingRuntime runtime, List<JobGroup> groups) {
    JobId job = runtime.job().id();
    RuntimeSpec.Network network = runtime.network();
    String path = TrainingRuntime.JOB_SET + ".network.subdomain";
    if (!network.subdomain().isEmpty()) {
      JobValidator.checkDnsLabel(runtime.job(), runtime.field(path), network.subdomain());
    }
    String subdomain = network.subdomain().isEmpty() ? job.name() : network.subdomain();
    return new JobSetLayout(
        job,
        groups,
        Boolean.FALSE.equals(network.enableDNSHostnames()) ? "" : subdomain,
        coordinatorOf(runtime, groups, subdomain));
  }

  String hostOf(Replica replica) {
    return job.nameOf(replica) + "." + subdomain;
  }

  JobGroup groupOf(Replica replica) {
    String name = replica.role().substring(0, replica.role().lastIndexOf('-'));
    return groups.stream().filter(group -> group.name().equals(name)).findFirst().orElseThrow();
  }

  List<DesiredResource> service(RuntimeSpec.Network network) {
    ObjectNode body = Json.object();
    body.putObject("spec")
        .put("clusterIP", "None")
        .put("publishNotReadyAddresses", !Boolean.FALSE.equals(network.publishNotReadyAddresses()))
        .putObject("selector")
        .put(PREFIX + "jobset-name", job.name());
    return subdomain.isEmpty()
        ? List.of()
        : List.of(new DesiredResource(ChildKind.SERVICE, subdomain, body));
  }

  void configure(Replica replica, PodManifestBuilder pod) {
    JobGroup group = groupOf(replica);
    int jobIndex = Integer.parseInt(replica.role().substring(group.name().length() + 1));
    String jobName = job.name() + "-" + replica.role();
    List<JobGroup> earlier = groups.subList(0, groups.indexOf(group));
    Predicate<JobGroup> sameGroupName = other -> other.groupName().equals(group.groupName());
    Map<String, Object> values = new LinkedHashMap<>();
    values.put("jobset-name", job.name());
    values.put("jobset-uid", job.uid());
    values.put("replicatedjob-name", group.name());
    values.put("replicatedjob-replicas", group.jobs());
    values.put("job-index", jobIndex);
    values.put("global-replicas", countJobs(groups, other -> true));
    values.put("job-global-index", countJobs(earlier, other -> true) + jobIndex);
    values.put("group-name", group.groupName());
    values.put("group-replicas", countJobs(groups, sameGroupName));
    values.put("job-group-index", countJobs(earlier, sameGroupName) + jobIndex);
    values.put(
        "job-key", UUID.nameUUIDFromBytes((job.namespace() + "/" + jobName).getBytes(UTF_8)));
    values.put("restart-attempt", pod.attempt());
    if (!coordinator.isEmpty()) {
      values.put("coordinator", coordinator);
    }
    values.forEach(
        (name, value) ->
            pod.label(PREFIX + name, value.toString()).annotate(PREFIX + name, value.toString()));

    String index = Integer.toString(replica.index());
    pod.label(INDEX, index)
        .annotate(INDEX, index)
        .label("job-name", jobName)
        .label("batch.kubernetes.io/job-name", jobName);
    pod.spec().put("hostname", job.nameOf(replica));
    if (!subdomain.isEmpty()) {
      pod.spec().put("subdomain", subdomain);
    }
    pod.allContainers().stream()
        .filter(container -> !PodManifestBuilder.hasVariable(container, "JOB_COMPLETION_INDEX"))
        .forEach(
            container ->
                PodManifestBuilder.addFieldVariable(
                    container, "JOB_COMPLETION_INDEX", INDEX_FIELD));
  }

  private static int countJobs(List<JobGroup> groups, Predicate<JobGroup> condition) {
    return groups.stream().filter(condition).mapToInt(JobGroup::jobs).sum();
  }

  private static String coordinatorOf(
      TrainingRuntime runtime, List<JobGroup> groups, String subdomain) {
    RuntimeSpec.Coordinator pod = runtime.jobSet().coordinator();
    if (pod == null) {
      return "";
    }
    String role = pod.replicatedJob() + "-" + pod.jobIndex();
    if (groups.stream()
        .noneMatch(
            group ->
                group.roleKeys().contains(role)
                    && pod.podIndex() >= 0
                    && pod.podIndex() < group.pods())) {
      runtime.refuse(
          TrainingRuntime.JOB_SET + ".coordinator",
          "the job has no such pod",
          "name a group, and indexes within its size");
      return "";
    }
    return runtime.job().id().nameOf(new Replica(role, pod.podIndex())) + "." + subdomain;
  }
}
