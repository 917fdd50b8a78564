package io.coxswain.crd;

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

  /** The text of each file, by its path under {@link #DIRECTORY}. */
  static Map<String, String> files() {
    Map<String, String> files = new TreeMap<>();
    Map<Path, ObjectNode> kustomizations = new TreeMap<>();
    all()
        .forEach(
            (file, crd) -> {
              files.put(DIRECTORY.relativize(file).toString(), yaml(crd));
              kustomizations
                  .computeIfAbsent(
                      file.resolveSibling("kustomization.yaml"),
                      unused ->
                          Json.object()
                              .put("apiVersion", "kustomize.config.k8s.io/v1beta1")
                              .put("kind", "Kustomization"))
                  .withArrayProperty("resources")
                  .add(file.getFileName().toString());
            });
    kustomizations.forEach(
        (file, json) -> files.put(DIRECTORY.relativize(file).toString(), yaml(json)));
    return files;
  }

  static Map<Path, ObjectNode> all() {
    Map<Path, ObjectNode> crds = new TreeMap<>();
    for (Framework framework : FrameworkRegistry.ALL) {
      crds.put(fileOf(framework.kind()), of(framework));
      framework.referencedKinds().forEach(each -> crds.put(fileOf(each.kind()), of(each)));
    }
    crds.put(fileOf(FailureLog.KIND), ofFailureLog());
    return crds;
  }

  private static Path fileOf(ResourceKind kind) {
    return Path.of(FrameworkRegistry.crdFileOf(kind));
  }

  private static ObjectNode of(Framework.ReferencedKind referenced) {
    ObjectNode schema = resourceSchema("A template that training jobs start from.");
    schema
        .withObjectProperty("properties")
        .set("spec", SchemaGenerator.ofRecords(referenced.specModel()));
    ObjectNode crd = withoutSchema(referenced.kind());
    crd.withObjectProperty("spec").put("scope", referenced.namespaced() ? "Namespaced" : "Cluster");
    crd.withObject("/spec/versions/0/schema").set("openAPIV3Schema", schema);
    return crd;
  }

  static ObjectNode of(Framework framework) {
    ObjectNode crd = withoutSchema(framework.kind());
    framework.shortNames().forEach(name -> crd.withArray("/spec/names/shortNames").add(name));
    crd.withArray("/spec/names/categories").add(FrameworkRegistry.CRD_CATEGORY);
    ObjectNode version = crd.withObject("/spec/versions/0");
    version.set("subresources", subresources(framework));
    version.set("additionalPrinterColumns", columns(framework));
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

  private static ArrayNode columns(Framework framework) {
    boolean nested = framework.statusFormat().nestsCommonFields();
    String last = (nested ? ".status.coxswain.job" : ".status") + ".conditions[-1:]";
    return Json.MAPPER
        .createArrayNode()
        .add(column("State", "string", nested ? ".status.coxswain.job.state" : last + ".type"))
        .add(column("Restarts", "integer", ".status.coxswain.restarts"))
        .add(column("Cause", "string", last + ".message"))
        .add(column("Age", "date", ".metadata.creationTimestamp"));
  }

  private static ObjectNode column(String name, String type, String path) {
    return Json.object().put("name", name).put("type", type).put("jsonPath", path);
  }

  private static ObjectNode schema(Framework framework) {
    ObjectNode spec = SchemaGenerator.ofRecords(framework.specModel(), framework.commonSpecModel());
    // The rules on managedBy are those of one controller, and name it.
    if (spec.at("/properties/runPolicy") instanceof ObjectNode policy
        && !policy.toString().contains(framework.controllerName())) {
      policy.remove("x-kubernetes-validations");
      policy.withObject("/properties/managedBy").remove("x-kubernetes-validations");
    }
    completeImmutableFields(spec);
    ObjectNode job = resourceSchema("A distributed training job.");
    job.withObjectProperty("properties").set("spec", spec).set("status", status(framework));
    // Otherwise managedFields would list every replica that was ever replaced.
    job.withObject("/properties/status/properties/coxswain").put("x-kubernetes-map-type", "atomic");
    return job;
  }

  /** The API server skips a field's own rule when the field is added or removed. */
  private static void completeImmutableFields(ObjectNode spec) {
    spec.path("properties")
        .forEachEntry(
            (name, field) -> {
              boolean isFixed =
                  field
                      .at("/x-kubernetes-validations/0/rule")
                      .asString("")
                      .equals("self == oldSelf");
              if (isFixed || name.equals("managedBy")) {
                // A managedBy at this level has a default, so it is always there.
                String rule =
                    isFixed ? "has(self.%1$s) == has(oldSelf.%1$s)" : "self.%1$s == oldSelf.%1$s";
                spec.withArrayProperty("x-kubernetes-validations")
                    .addObject()
                    .put("rule", rule.formatted(name))
                    .put("message", name + " cannot be changed; create a new job instead");
              }
            });
  }

  private static ObjectNode status(Framework framework) {
    if (!framework.statusFormat().nestsCommonFields()) {
      return framework
          .statusModel()
          .map(own -> SchemaGenerator.ofRecords(own, JobStatus.class))
          .orElseGet(() -> SchemaGenerator.ofRecords(JobStatus.class));
    }
    ObjectNode common =
        SchemaGenerator.ofRecords(JobStatus.class)
            .put("description", "The fields that other kinds have directly under status.");
    ObjectNode fields = common.withObjectProperty("properties");
    fields.set("state", SchemaGenerator.typed("string"));
    ObjectNode records = (ObjectNode) fields.remove("coxswain");
    records.withObjectProperty("properties").set("job", common);
    ObjectNode status = SchemaGenerator.ofRecords(framework.statusModel().orElseThrow());
    status.withObjectProperty("properties").set("coxswain", records);
    return status;
  }

  private static ObjectNode resourceSchema(String description) {
    ObjectNode schema = SchemaGenerator.typed("object").put("description", description);
    schema
        .putObject("properties")
        .set("apiVersion", SchemaGenerator.typed("string"))
        .set("kind", SchemaGenerator.typed("string"))
        .set("metadata", SchemaGenerator.typed("object"));
    return schema;
  }

  private static String yaml(ObjectNode document) {
    DumperOptions style = new DumperOptions();
    style.setSplitLines(false);
    return "# Generated from the Java model by: %s\n%s"
        .formatted(COMMAND, new Yaml(style).dump(Json.MAPPER.treeToValue(document, Map.class)));
  }
}
