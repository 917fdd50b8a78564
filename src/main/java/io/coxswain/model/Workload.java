package io.coxswain.model;

import io.coxswain.model.template.PodManifestBuilder;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * All that sets one kind of job apart from another.
 *
 * @param decider the key of the role whose pods decide success
 * @param startOrder role keys, for a kind that needs an order; the job's own setting wins
 * @param hasServices whether replicas find each other through Services
 * @param autoscaler the spec of a HorizontalPodAutoscaler to keep beside the job
 */
public record Workload(
    List<Role> roles,
    String successRole,
    SuccessRule successRule,
    RoleDependencies dependencies,
    PeerConfigurer peerConfigurer,
    List<String> startOrder,
    boolean hasServices,
    @Nullable JsonNode autoscaler,
    KindTraits traits) {

  /** The most replicas that one job may have. */
  public static final int MAX_REPLICAS = 10_000;

  /** Which pods of the deciding role must succeed. */
  public enum SuccessRule {
    ALL,
    FIRST,
    ANY,
    /** Any one, once no other is left running. */
    ANY_THEN_IDLE
  }

  /** Tells a replica who it is and where its peers are. */
  @FunctionalInterface
  public interface PeerConfigurer {
    void apply(Replica replica, PodManifestBuilder pod);
  }

  public static Workload of(
      List<Role> roles,
      String decider,
      SuccessRule success,
      RoleDependencies rules,
      PeerConfigurer wiring) {
    return new Workload(
        roles, decider, success, rules, wiring, List.of(), true, null, KindTraits.DEFAULT);
  }

  public Workload withAutoscaler(@Nullable JsonNode spec) {
    return new Workload(
        roles,
        successRole,
        successRule,
        dependencies,
        peerConfigurer,
        startOrder,
        hasServices,
        spec,
        traits);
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

  /** Whether tools such as Katib should look to this replica for the job's logs. */
  public boolean isLead(Replica replica) {
    return replica.role().equals(successRole)
        && (replica.index() == 0 || successRole.equals("master") || successRole.equals("chief"));
  }
}
