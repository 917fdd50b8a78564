package io.coxswain.framework.trainjob;

import io.coxswain.framework.JobValidator;
import io.coxswain.model.ChildKind;
import io.coxswain.model.DesiredResource;
import io.coxswain.model.template.PodManifestBuilder;
import io.coxswain.text.Json;
import io.coxswain.text.MessageText;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import tools.jackson.databind.node.ObjectNode;

/**
 * The claims that a runtime's {@code volumeClaimPolicies} give each job.
 *
 * @param byVolume by the name under which containers mount them
 */
record VolumeClaims(Map<String, DesiredResource> byVolume) {
  private static final int MAX_CLAIMS = 50;

  static VolumeClaims of(TrainingRuntime runtime) {
    Map<String, DesiredResource> claims = new LinkedHashMap<>();
    List<RuntimeSpec.ClaimPolicy> policies = runtime.jobSet().volumeClaimPolicies();
    for (int index = 0; index < policies.size(); index++) {
      String path = "%s.volumeClaimPolicies[%d]".formatted(TrainingRuntime.JOB_SET, index);
      RuntimeSpec.Retention retention = policies.get(index).retentionPolicy();
      boolean retained =
          retention != null
              && runtime
                  .choose(
                      path + ".retentionPolicy.whenDeleted",
                      retention.whenDeleted(),
                      "Delete",
                      "Retain")
                  .equals("Retain");
      for (RuntimeSpec.ClaimTemplate template : policies.get(index).templates()) {
        String name = template.metadata() == null ? "" : template.metadata().name();
        if (claims.containsKey(name)) {
          runtime.refuse(
              path + ".templates", "two claims are named " + MessageText.quote(name), "rename one");
        } else if (claims.size() == MAX_CLAIMS) {
          runtime.refuse(
              path + ".templates",
              "the job would have more than " + MAX_CLAIMS + " claims",
              "use fewer");
        } else if (JobValidator.checkDnsLabel(
            runtime.job(), runtime.field(path + ".templates.metadata.name"), name)) {
          ObjectNode body =
              Json.MAPPER.<ObjectNode>valueToTree(template).retain("metadata", "spec");
          claims.put(
              name,
              new DesiredResource(
                  ChildKind.CLAIM,
                  name + "-" + runtime.job().id().name(),
                  retained,
                  running -> body));
        }
      }
    }
    return new VolumeClaims(claims);
  }

  /** Adds each claim that a container mounts, unless the pod has a volume of that name. */
  void configure(PodManifestBuilder pod) {
    Set<String> unresolved =
        pod.allContainers().stream()
            .flatMap(container -> container.path("volumeMounts").valueStream())
            .map(mount -> Json.text(mount, "name"))
            .collect(Collectors.toCollection(HashSet::new));
    pod.spec().path("volumes").forEach(volume -> unresolved.remove(Json.text(volume, "name")));
    byVolume.forEach(
        (volume, claim) -> {
          if (unresolved.contains(volume)) {
            pod.spec()
                .withArrayProperty("volumes")
                .addObject()
                .put("name", volume)
                .putObject("persistentVolumeClaim")
                .put("claimName", claim.name());
          }
        });
  }
}
