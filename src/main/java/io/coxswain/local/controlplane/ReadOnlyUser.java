package io.coxswain.local.controlplane;

import io.coxswain.model.ResourceKind;
import io.fabric8.kubernetes.api.model.rbac.ClusterRoleBindingBuilder;
import io.fabric8.kubernetes.api.model.rbac.ClusterRoleBuilder;
import io.fabric8.kubernetes.api.model.rbac.PolicyRule;
import io.fabric8.kubernetes.api.model.rbac.PolicyRuleBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.List;

/**
 * Sets up the user whose token appears in the web page's URL. A URL ends up in the browser's
 * history, so this user can only read jobs and logs. With the administrator's token, anyone could
 * run programs on this machine.
 */
public final class ReadOnlyUser {
  static final String NAME = "coxswain-page";

  private ReadOnlyUser() {}

  /** Grants the user's rights, and returns its token. */
  public static String authorize(
      ControlPlane plane, KubernetesClient client, List<ResourceKind> kinds) {
    ClusterRoleBuilder role = new ClusterRoleBuilder().withNewMetadata().withName(NAME).and();
    role.addToRules(mayRead("", "pods/log"));
    kinds.forEach(kind -> role.addToRules(mayRead(kind.group(), kind.plural())));
    client.resource(role.build()).create();
    client
        .resource(
            new ClusterRoleBindingBuilder()
                .withNewMetadata()
                .withName(NAME)
                .and()
                .withNewRoleRef("rbac.authorization.k8s.io", "ClusterRole", NAME)
                .addNewSubject()
                .withKind("User")
                .withName(NAME)
                .and()
                .build())
        .create();
    return plane.credentials().pageToken();
  }

  private static PolicyRule mayRead(String group, String resource) {
    return new PolicyRuleBuilder()
        .withApiGroups(group)
        .withResources(resource)
        .withVerbs("get", "list")
        .build();
  }
}
