package io.coxswain.crd;

import io.coxswain.framework.CommonSpec;
import io.coxswain.framework.Framework;
import io.coxswain.framework.FrameworkRegistry;
import io.coxswain.model.ResourceKind;
import io.coxswain.model.status.FailureLog;
import io.coxswain.model.status.JobStatus;
import io.coxswain.text.Json;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import org.yaml.snakeyaml.DumperOptions;
import org.yaml.snakeyaml.Yaml;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Generates {@code k8s/crds} from the model. */
final class CrdGenerator {
  static final Path DIRECTORY = Path.of("k8s", "crds");
  static final String COMMAND = "mvn -Dquick test -Dtest=CrdsTest -Dregenerate";

  private CrdGenerator() {}

  /** The text of each file, by name. */
  static Map<String, String> files() {
    Map<String, String> files = new TreeMap<>();
    FrameworkRegistry.ALL.forEach(
        each -> files.put(each.kind().resource() + ".yaml", yaml(of(each))));
    files.put(FailureLog.KIND.resource() + ".yaml", yaml(ofFailureLog()));
    ObjectNode kustomization =
        Json.object()
            .put("apiVersion", "kustomize.config.k8s.io/v1beta1")
            .put("kind", "Kustomization");
    files.keySet().forEach(kustomization.putArray("resources")::add);
    files.put("kustomization.yaml", yaml(kustomization));
    return files;
  }

  static ObjectNode of(Framework framework) {
    ObjectNode crd = withoutSchema(framework.kind());
    framework.shortNames().forEach(name -> crd.withArray("/spec/names/shortNames").add(name));
    ObjectNode version = crd.withObject("/spec/versions/0");
    version.set("subresources", subresources(framework));
    version.set("additionalPrinterColumns", columns());
    version.putObject("schema").set("openAPIV3Schema", schema(framework));
    return crd;
  }

  private static ObjectNode ofFailureLog() {
    ObjectNode schema =
        SchemaGenerator.ofRecords(FailureLog.class)
            .put("description", "The end of the logs of a job's first and latest failures.");
    schema
        .withObjectProperty("properties")
        .set("apiVersion", SchemaGenerator.typed("string"))
        .set("kind", SchemaGenerator.typed("string"))
        .set("metadata", SchemaGenerator.typed("object"));
    ObjectNode crd = withoutSchema(FailureLog.KIND);
    crd.withObject("/spec/versions/0/schema").set("openAPIV3Schema", schema);
    return crd;
  }

  private static ObjectNode withoutSchema(ResourceKind kind) {
    ObjectNode crd =
        Json.object()
            .put("apiVersion", "apiextensions.k8s.io/v1")
            .put("kind", "CustomResourceDefinition");
    crd.set("metadata", metadata(kind.resource()));
    ObjectNode spec = crd.putObject("spec").put("group", kind.group()).put("scope", "Namespaced");
    spec.putObject("names")
        .put("kind", kind.name())
        .put("listKind", kind.name() + "List")
        .put("plural", kind.plural())
        .put("singular", kind.singular());
    spec.putArray("versions")
        .addObject()
        .put("name", kind.version())
        .put("served", true)
        .put("storage", true);
    return crd;
  }

  /**
   * Deleting a CRD deletes its objects, so annotations stop Helm, Argo CD and Flux from doing so.
   */
  static ObjectNode metadata(String name) {
    ObjectNode metadata = Json.object().put("name", name);
    metadata
        .putObject("annotations")
        .put("helm.sh/resource-policy", "keep")
        .put("argocd.argoproj.io/sync-options", "Prune=false,Delete=false")
        .put("kustomize.toolkit.fluxcd.io/prune", "disabled");
    return metadata;
  }

  private static ObjectNode subresources(Framework framework) {
    ObjectNode subresources = Json.object();
    subresources.putObject("status");
    framework
        .scaledField()
        .ifPresent(
            field ->
                subresources
                    .putObject("scale")
                    .put("specReplicasPath", ".spec." + field + ".Worker.replicas")
                    .put("statusReplicasPath", ".status.replicaStatuses.Worker.active")
                    .put("labelSelectorPath", ".status.replicaStatuses.Worker.selector"));
    return subresources;
  }

  private static ArrayNode columns() {
    return Json.MAPPER
        .createArrayNode()
        .add(column("State", "string", ".status.conditions[-1:].type"))
        .add(column("Restarts", "integer", ".status.coxswain.restarts"))
        .add(column("Cause", "string", ".status.conditions[-1:].message"))
        .add(column("Age", "date", ".metadata.creationTimestamp"));
  }

  private static ObjectNode column(String name, String type, String path) {
    return Json.object().put("name", name).put("type", type).put("jsonPath", path);
  }

  private static ObjectNode schema(Framework framework) {
    ObjectNode job =
        SchemaGenerator.typed("object").put("description", "A distributed training job.");
    job.putObject("properties")
        .set("apiVersion", SchemaGenerator.typed("string"))
        .set("kind", SchemaGenerator.typed("string"))
        .set("metadata", SchemaGenerator.typed("object"))
        .set("spec", SchemaGenerator.ofRecords(framework.specModel(), CommonSpec.class))
        .set(
            "status",
            framework
                .statusModel()
                .map(own -> SchemaGenerator.ofRecords(own, JobStatus.class))
                .orElseGet(() -> SchemaGenerator.ofRecords(JobStatus.class)));
    // Otherwise managedFields would list every replica that was ever replaced.
    job.withObject("/properties/status/properties/coxswain").put("x-kubernetes-map-type", "atomic");
    return job;
  }

  private static String yaml(ObjectNode document) {
    DumperOptions style = new DumperOptions();
    style.setSplitLines(false);
    return "# Generated from the Java model by: %s\n%s"
        .formatted(COMMAND, new Yaml(style).dump(Json.MAPPER.treeToValue(document, Map.class)));
  }
}
