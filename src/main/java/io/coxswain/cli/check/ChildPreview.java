package io.coxswain.cli.check;

import io.coxswain.cli.manifest.YamlScalars;
import io.coxswain.model.Job;
import io.coxswain.model.Replica;
import io.coxswain.model.Role;
import io.coxswain.model.status.RecoveryStatus;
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

/** The Services and pods that the operator would make for a job's first attempt. */
public final class ChildPreview {
  private ChildPreview() {}

  /** One at a time, since a wide job's pods need not fit in memory together. */
  public static void forEachChild(Job job, Consumer<ObjectNode> action) {
    boolean hasServices = job.workload().hasServices();
    if (hasServices && job.sharesService()) {
      action.accept(ownerless(ServiceManifest.shared(job)));
    }
    for (Role role : job.workload().roles()) {
      for (Replica replica : role.members()) {
        if (hasServices && !job.sharesService()) {
          action.accept(ownerless(ServiceManifest.of(job, role, replica)));
        }
        action.accept(ownerless(PodManifest.of(job, RecoveryStatus.EMPTY, role, replica)));
      }
    }
  }

  /** One document, with the line that sets it apart from the one before. */
  public static String yaml(JsonNode object) {
    DumperOptions style = new DumperOptions();
    style.setDefaultFlowStyle(DumperOptions.FlowStyle.BLOCK);
    style.setNonPrintableStyle(DumperOptions.NonPrintableStyle.ESCAPE);
    style.setSplitLines(false);
    Yaml yaml =
        new Yaml(
            new SafeConstructor(new LoaderOptions()), new Representer(style), style, new Quoting());
    return "---\n" + yaml.dump(Json.MAPPER.treeToValue(object, Map.class));
  }

  /** A job has no UID to refer to until it is created. */
  private static ObjectNode ownerless(ObjectNode child) {
    child.withObjectProperty("metadata").remove("ownerReferences");
    return child;
  }

  /** Gets text quoted if kubectl would take it for something else, as it would {@code y}. */
  private static final class Quoting extends Resolver {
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
