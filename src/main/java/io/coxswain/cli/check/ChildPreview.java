package io.coxswain.cli.check;

import io.coxswain.cli.manifest.YamlScalars;
import io.coxswain.model.Job;
import io.coxswain.model.Replica;
import io.coxswain.model.Role;
import io.coxswain.model.status.RecoveryStatus;
import io.coxswain.plan.resources.ChildManifest;
import io.coxswain.plan.resources.PodManifest;
import io.coxswain.plan.resources.ServiceManifest;
import io.coxswain.text.Json;
import java.util.Map;
import java.util.function.Consumer;
import org.yaml.snakeyaml.DumperOptions;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.constructor.SafeConstructor;
import org.yaml.snakeyaml.nodes.NodeId;
import org.yaml.snakeyaml.nodes.Tag;
import org.yaml.snakeyaml.representer.Representer;
import org.yaml.snakeyaml.resolver.Resolver;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Renders the pods, and what they need, that the operator would create for a job's first attempt.
 */
final class ChildPreview {
  private ChildPreview() {}

  /** Builds one child at a time, because all the pods of a large job may not fit in memory. */
  static void forEachChild(Job job, Consumer<ObjectNode> action) {
    job.workload().dependentResources().stream()
        .filter(resource -> resource.kind().precedesPods())
        .forEach(
            resource ->
                action.accept(
                    withoutOwner(ChildManifest.of(job.id(), resource, replica -> false))));
    boolean hasServices = job.workload().hasServices();
    if (hasServices && job.sharesService()) {
      action.accept(withoutOwner(ServiceManifest.shared(job)));
    }
    for (Role role : job.workload().roles()) {
      for (Replica replica : role.members()) {
        if (hasServices && !job.sharesService()) {
          action.accept(withoutOwner(ServiceManifest.of(job, role, replica)));
        }
        action.accept(withoutOwner(PodManifest.of(job, RecoveryStatus.EMPTY, role, replica)));
      }
    }
  }

  /** Formats an object as a YAML document that starts with {@code ---}. */
  static String yaml(JsonNode object) {
    DumperOptions style = new DumperOptions();
    style.setDefaultFlowStyle(DumperOptions.FlowStyle.BLOCK);
    style.setNonPrintableStyle(DumperOptions.NonPrintableStyle.ESCAPE);
    style.setSplitLines(false);
    Yaml yaml =
        new Yaml(
            new SafeConstructor(new LoaderOptions()),
            new Representer(style),
            style,
            new QuotingResolver());
    return "---\n" + yaml.dump(Json.MAPPER.treeToValue(object, Map.class));
  }

  /** Removes the owner reference, because a job has no UID until it is created. */
  private static ObjectNode withoutOwner(ObjectNode child) {
    child.withObjectProperty("metadata").remove("ownerReferences");
    return child;
  }

  /**
   * Makes the YAML writer quote every string that kubectl would read as another type, such as
   * {@code y}.
   */
  private static final class QuotingResolver extends Resolver {
    @Override
    public Tag resolve(NodeId kind, String value, boolean implicit) {
      Tag usual = super.resolve(kind, value, implicit);
      return kind == NodeId.scalar
              && implicit
              && usual.equals(Tag.STR)
              && !YamlScalars.resolve(value).isString()
          ? Tag.BOOL
          : usual;
    }
  }
}
