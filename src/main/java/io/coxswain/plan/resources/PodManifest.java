package io.coxswain.plan.resources;

import io.coxswain.model.ChildKind;
import io.coxswain.model.GangScheduling;
import io.coxswain.model.Job;
import io.coxswain.model.Labels;
import io.coxswain.model.Replica;
import io.coxswain.model.RestartPolicy;
import io.coxswain.model.Role;
import io.coxswain.model.observed.PodIncarnation;
import io.coxswain.model.template.PodManifestBuilder;
import io.coxswain.text.Json;
import tools.jackson.databind.node.ObjectNode;

/** A replica's pod: the user's template as it is, plus what the operator adds. */
public final class PodManifest {
  private PodManifest() {}

  public static ObjectNode of(Job job, Role role, Replica replica, PodIncarnation incarnation) {
    String name = job.id().nameOf(replica);
    PodManifestBuilder draft = role.template().newBuilder();
    job.workload().peerConfigurer().apply(replica, draft);
    draft
        .spec()
        .put(
            "restartPolicy",
            (job.isInGang(replica) ? RestartPolicy.NEVER : role.restartPolicy().forKubelet())
                .toString());

    if (draft.spec().path("hostNetwork").asBoolean(false)
        && Json.text(draft.spec(), "dnsPolicy").isEmpty()) {
      // Under the default policy such a pod uses its node's resolver, which knows no Service.
      draft.spec().put("dnsPolicy", "ClusterFirstWithHostNet");
    }
    draft.annotate(Labels.INCARNATION, incarnation.toString());
    if (job.workload().isLead(replica)) {
      draft.label(Labels.JOB_ROLE, "master");
    }
    if (job.isInGang(replica)) {
      draft
          .annotate(Labels.GANG_MEMBER, "true")
          .env(Labels.ATTEMPT_VARIABLE, incarnation.attempt());
    }
    if (job.sharesService() && job.workload().hasServices()) {
      draft.spec().put("hostname", name).put("subdomain", job.id().name());
    }
    GangScheduling scheduling = job.spec().scheduling();
    if (scheduling != null) {
      PodGroups.enlist(job.id(), scheduling, role, draft);
    }
    ObjectNode labels =
        draft.metadata().withObjectProperty("labels").setAll(Labels.of(job.id(), replica));
    ObjectNode pod = ChildManifest.of(job.id(), ChildKind.POD, name, labels);
    pod.withObjectProperty("metadata").setAll(draft.metadata().retain("annotations", "finalizers"));
    return pod.set("spec", draft.spec());
  }
}
