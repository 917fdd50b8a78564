package io.coxswain.cli.check;

import io.coxswain.cli.manifest.FieldPath;
import io.coxswain.cli.manifest.Manifest;
import io.coxswain.cli.manifest.ManifestReader;
import io.coxswain.framework.Framework;
import io.coxswain.framework.FrameworkRegistry;
import io.coxswain.framework.JobDefaults;
import io.coxswain.framework.JobReader;
import io.coxswain.model.Job;
import io.coxswain.model.ResourceKind;
import io.coxswain.model.SpecProblem;
import io.coxswain.model.SpecWarning;
import io.coxswain.model.observed.ObjectReference;
import io.coxswain.text.Choices;
import io.coxswain.text.Json;
import io.coxswain.text.MessageText;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Checks each object against the API server's rules, and then each job against the operator's. It
 * caches schemas, so only one thread may use it.
 */
public final class ManifestChecker {
  /** The API server cuts a {@code generateName} to this length and then appends five characters. */
  private static final int MAX_PREFIX_LENGTH = 58;

  /** Matches an apiVersion and a kind that a CRD could define. A CRD's group must contain a dot. */
  private static final Pattern CUSTOM_TYPE =
      Pattern.compile("[-a-z0-9]++\\.[-a-z0-9.]++/[-a-z0-9]++ [A-Za-z][-A-Za-z0-9]*+");

  private final JobDefaults defaults;
  private final String namespace;
  private final ReferencedObjects referenced;
  private final OpenApiSchemas schemas = new OpenApiSchemas();

  /** Objects that name no namespace are checked as if they were in {@code namespace}. */
  public ManifestChecker(JobDefaults defaults, String namespace) {
    this.defaults = defaults;
    this.namespace = namespace;
    this.referenced = new ReferencedObjects(namespace);
  }

  /** Makes objects known to the jobs that refer to them, in whichever file those are. */
  public void declare(List<Manifest> manifests) {
    referenced.addAll(manifests);
  }

  /**
   * Checks objects that will be created together. The stream is lazy, so only one result is in
   * memory at a time.
   */
  public Stream<CheckResult> check(List<Manifest> manifests) {
    declare(manifests);
    Map<List<String>, Manifest> firstByName = new HashMap<>();
    return manifests.stream()
        .map(
            manifest -> {
              String group = manifest.apiVersion().replaceFirst("[^/]*$", "");
              Manifest first =
                  firstByName.putIfAbsent(
                      List.of(
                          group, manifest.kind(), manifest.namespaceOr(namespace), manifest.name()),
                      manifest);
              return first == null || manifest.name().isEmpty()
                  ? check(manifest)
                  : refused(
                      manifest,
                      "metadata.name",
                      "the object at %s:%d has the same name".formatted(first.file(), first.line()),
                      "rename or remove one");
            });
  }

  private CheckResult check(Manifest manifest) {
    Framework framework = FrameworkRegistry.named(manifest.kind()).orElse(null);
    if (framework == null) {
      return ReferencedObjects.kindOf(manifest)
          .map(kind -> checkReferenced(manifest, kind))
          .orElseGet(() -> checkOther(manifest));
    }
    ResourceKind kind = framework.kind();
    if (!kind.name().equals(manifest.kind())) {
      return refused(manifest, "kind", "letter case matters here", "write " + kind.name());
    }
    if (!kind.apiVersion().equals(manifest.apiVersion())) {
      return refused(
          manifest,
          "apiVersion",
          ManifestReader.quoteAscii(manifest.apiVersion()) + " is not served",
          framework
              .conversionFrom(manifest.apiVersion())
              .orElse(
                  "write %s, and check again for fields that differ".formatted(kind.apiVersion())));
    }
    return checkJob(manifest, framework);
  }

  private CheckResult checkJob(Manifest manifest, Framework framework) {
    ProblemCollector problems = new ProblemCollector();
    ObjectNode stored =
        AdmissionCheck.admit(manifest, schemas.ofJob(framework.kind()), true, problems);
    if (!problems.isEmpty()) {
      return new CheckResult(manifest, errors(manifest, problems), Optional.empty());
    }
    ObjectNode metadata = stored.withObjectProperty("metadata");
    metadata.put("namespace", manifest.namespaceOr(namespace));
    if (manifest.name().isEmpty()) {
      String prefix = Json.text(metadata, "generateName");
      metadata.put(
          "name", prefix.substring(0, Math.min(prefix.length(), MAX_PREFIX_LENGTH)) + "xxxxx");
    }
    List<Finding> findings = new ArrayList<>();
    Job job = read(manifest, framework, stored, findings);
    job.spec()
        .problems()
        .forEach(each -> problems.add(each.field(), each.message(), each.remedy()));
    PodRules.check(job, stored.path("spec"), problems);
    if (problems.isEmpty()
        && (!framework.referencedKinds().isEmpty()
            || job.workload().dependencies().hasLauncher())) {
      PodRules.checkPods(job, problems);
    }
    findings.addAll(errors(manifest, problems));
    job.spec().warnings().stream()
        .limit(ProblemCollector.MAX_PROBLEMS)
        .forEach(each -> findings.add(warning(manifest, each)));
    if (Json.MAPPER.writeValueAsBytes(stored).length > MetadataRules.MAX_ANNOTATION_BYTES) {
      findings.add(
          Finding.warning(
              manifest, "", "it is too large for kubectl apply; use --server-side, or create"));
    }
    return new CheckResult(
        manifest, findings, problems.isEmpty() ? Optional.of(job) : Optional.empty());
  }

  /** Reads a job together with the object that it refers to, and says if that is not at hand. */
  private Job read(
      Manifest manifest, Framework framework, ObjectNode stored, List<Finding> findings) {
    Job job = JobReader.read(framework, stored, defaults);
    ObjectReference awaited = job.spec().awaited();
    if (awaited == null) {
      return job;
    }
    Optional<Manifest> own = referenced.find(awaited);
    Optional<Manifest> found = own.or(() -> ReferencedObjects.findShipped(awaited));
    if (found.isEmpty()) {
      findings.add(
          Finding.warning(
              manifest,
              "spec",
              "only its own fields were checked, since no file has the "
                  + awaited
                  + "; add that file"));
    } else if (own.isEmpty()) {
      findings.add(
          Finding.note(manifest, "It is checked against the " + awaited + " that Coxswain ships"));
    }
    return found
        .map(object -> JobReader.read(framework, stored, defaults, specOf(object)))
        .orElse(job);
  }

  private CheckResult checkReferenced(Manifest manifest, Framework.ReferencedKind kind) {
    ProblemCollector problems = new ProblemCollector();
    AdmissionCheck.admit(manifest, schemas.ofJob(kind.kind()), false, problems);
    if (problems.isEmpty()) {
      ObjectNode plain = Json.object().set("spec", kind.plainJob().apply(manifest.name()));
      plain.putObject("metadata").put("name", "job").put("namespace", namespace);
      String prefix = new ObjectReference(kind.kind(), "", manifest.name()) + ": ";
      JobReader.read(
              FrameworkRegistry.installedWith(kind.kind()).orElseThrow(),
              plain,
              defaults,
              specOf(manifest))
          .spec()
          .problems()
          .stream()
          .filter(each -> each.field().startsWith(prefix))
          .forEach(
              each ->
                  problems.add(
                      each.field().substring(prefix.length()), each.message(), each.remedy()));
    }
    return new CheckResult(manifest, errors(manifest, problems), Optional.empty());
  }

  private static JsonNode specOf(Manifest manifest) {
    return manifest.asNewObject().get("spec") instanceof ObjectNode spec ? spec : Json.object();
  }

  private CheckResult checkOther(Manifest manifest) {
    Optional<JsonNode> schema = schemas.ofBuiltIn(manifest.apiVersion(), manifest.kind());
    if (schema.isPresent()) {
      ProblemCollector problems = new ProblemCollector();
      AdmissionCheck.admit(manifest, schema.get(), false, problems);
      return new CheckResult(manifest, errors(manifest, problems), Optional.empty());
    }
    List<ResourceKind> served = FrameworkRegistry.ALL.stream().map(Framework::kind).toList();
    List<String> names = served.stream().map(ResourceKind::name).toList();
    boolean meantAsJob =
        manifest.kind().toLowerCase(Locale.ROOT).contains("job")
            || Choices.closest(MessageText.head(manifest.kind(), 100), names).isPresent();
    if (meantAsJob
        && served.stream().anyMatch(kind -> manifest.apiVersion().startsWith(kind.group() + "/"))) {
      return refused(
          manifest,
          "kind",
          "Coxswain does not run " + ManifestReader.quoteAscii(manifest.kind()),
          "use " + Choices.anyOf(names));
    }
    if (!CUSTOM_TYPE.matcher(manifest.apiVersion() + " " + manifest.kind()).matches()) {
      return refused(
          manifest,
          "kind",
          "Kubernetes has no %s in %s"
              .formatted(
                  ManifestReader.quoteAscii(manifest.kind()),
                  ManifestReader.quoteAscii(manifest.apiVersion())),
          "kubectl api-resources lists the kinds");
    }
    String text = "not checked, since its schema is unknown; try kubectl apply --dry-run=server";
    return new CheckResult(
        manifest, List.of(Finding.warning(manifest, "kind", text)), Optional.empty());
  }

  private static Finding warning(Manifest manifest, SpecWarning warning) {
    String field =
        warning.annotation().isEmpty()
            ? "spec"
            : FieldPath.field("metadata.annotations", warning.annotation());
    return Finding.warning(manifest, field, warning.message());
  }

  private static List<Finding> errors(Manifest manifest, ProblemCollector problems) {
    return problems.list().stream()
        .map(problem -> Finding.error(manifest, problem))
        .collect(Collectors.toCollection(ArrayList::new));
  }

  private static CheckResult refused(
      Manifest manifest, String field, String message, String remedy) {
    return new CheckResult(
        manifest,
        List.of(Finding.error(manifest, new SpecProblem(field, message, remedy))),
        Optional.empty());
  }
}
