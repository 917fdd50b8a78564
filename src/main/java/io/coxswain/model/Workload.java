package io.coxswain.model;

import io.coxswain.model.rules.SuccessRule;
import io.coxswain.model.template.PodManifestBuilder;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What a job consists of, in terms that are the same for every kind. A kind builds it from a
 * manifest, and it is all that the planner knows about the kind.
 *
 * @param successRoles the keys of the roles whose pods decide whether the job succeeds. Most kinds
 *     have one. The first also stands for the job: it is Running once that role runs
 * @param hasServices whether the planner gives the replicas Services, as {@code service} says
 * @param dependentResources the objects that the job needs besides its pods, its Services and its
 *     PodGroup
 */
public record Workload(
    List<Role> roles,
    List<String> successRoles,
    SuccessRule successRule,
    RoleDependencies dependencies,
    PeerConfigurer peerConfigurer,
    boolean hasServices,
    List<DesiredResource> dependentResources,
    KindTraits traits) {

  /** The most replicas that one job may have. */
  public static final int MAX_REPLICAS = 10_000;

  /** Adds to a replica's pod what it needs to know its own rank and to find its peers. */
  @FunctionalInterface
  public interface PeerConfigurer {
    void apply(Replica replica, PodManifestBuilder pod);
  }

  public static Workload of(
      List<Role> roles,
      String successRole,
      SuccessRule successRule,
      RoleDependencies dependencies,
      PeerConfigurer peerConfigurer) {
    return new Workload(
        roles,
        List.of(successRole),
        successRule,
        dependencies,
        peerConfigurer,
        true,
        List.of(),
        KindTraits.DEFAULT);
  }

  public Workload withDependentResources(List<DesiredResource> resources) {
    return new Workload(
        roles,
        successRoles,
        successRule,
        dependencies,
        peerConfigurer,
        hasServices,
        resources,
        traits);
  }

  public Workload withTraits(KindTraits other) {
    return new Workload(
        roles,
        successRoles,
        successRule,
        dependencies,
        peerConfigurer,
        hasServices,
        dependentResources,
        other);
  }

  /** The dependent resources that must exist before any pod does. */
  public Stream<DesiredResource> prerequisites() {
    return dependentResources.stream().filter(resource -> resource.kind().precedesPods());
  }

  public String successRole() {
    return successRoles.get(0);
  }

  /** How many of the success roles must succeed. */
  public int successRolesNeeded() {
    return successRule.rolesNeeded(successRoles.size());
  }

  public Optional<Role> role(String key) {
    for (Role role : roles) {
      if (role.key().equals(key)) {
        return Optional.of(role);
      }
    }
    return Optional.empty();
  }

  public List<Replica> replicas() {
    List<Replica> all = new ArrayList<>();
    roles.forEach(role -> all.addAll(role.members()));
    return all;
  }

  public int size() {
    return roles.stream().mapToInt(Role::replicas).sum();
  }

  public boolean includes(Replica replica) {
    return role(replica.role()).filter(role -> replica.index() < role.replicas()).isPresent();
  }

  /**
   * Whether the replica's pod gets the label {@code job-role: master}. Tools such as Katib read the
   * job's logs from that pod.
   */
  public boolean isLead(Replica replica) {
    String role = replica.role();
    return role.equals(successRole())
        && (replica.index() == 0 || role.equals("master") || role.equals("chief"));
  }
}
