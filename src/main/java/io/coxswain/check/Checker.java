package io.coxswain.check;

import io.coxswain.framework.Defaults;
import io.coxswain.framework.Framework;
import io.coxswain.framework.Frameworks;
import io.coxswain.framework.JobReader;
import io.coxswain.job.Job;
import io.coxswain.job.Json;
import io.coxswain.job.Kind;
import io.coxswain.job.Notice;
import io.coxswain.job.Problem;
import io.coxswain.job.Words;
import io.coxswain.manifest.FieldPath;
import io.coxswain.manifest.Manifest;
import io.coxswain.manifest.Manifests;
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

/** Puts an object through the API server's rules, and a job through the operator's after that. */
public final class Checker {
  /** The API server adds five characters to a {@code generateName}, after cutting it to this. */
  private static final int LONGEST_PREFIX = 58;

  /** An apiVersion and a kind that some CRD could define. Its group must have a dot. */
  private static final Pattern CUSTOM_TYPE =
      Pattern.compile("[-a-z0-9]++\\.[-a-z0-9.]++/[-a-z0-9]++ [A-Za-z][-A-Za-z0-9]*+");

  private final Defaults defaults;
  private final String namespace;
  private final Schemas schemas = new Schemas();

  /** Objects that name no namespace are taken to be in this one. */
  public Checker(Defaults defaults, String namespace) {
    this.defaults = defaults;
    this.namespace = namespace;
  }

  /** Checks objects that are to be created together, one at a time as the stream is read. */
  public Stream<Checked> check(List<Manifest> manifests) {
    Map<List<String>, Manifest> firsts = new HashMap<>();
    return manifests.stream()
        .map(
            manifest -> {
              String group = manifest.apiVersion().replaceFirst("[^/]*$", "");
              Manifest first =
                  firsts.putIfAbsent(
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

  private Checked check(Manifest manifest) {
    Framework framework = Frameworks.named(manifest.kind()).orElse(null);
    if (framework == null) {
      return checkOther(manifest);
    }
    Kind kind = framework.kind();
    if (!kind.name().equals(manifest.kind())) {
      return refused(manifest, "kind", "letter case matters here", "write " + kind.name());
    }
    if (!kind.apiVersion().equals(manifest.apiVersion())) {
      return refused(
          manifest,
          "apiVersion",
          Manifests.spell(manifest.apiVersion()) + " is not served",
          "write %s, and check again for fields that differ".formatted(kind.apiVersion()));
    }
    return checkJob(manifest, framework);
  }

  private Checked checkJob(Manifest manifest, Framework framework) {
    Problems problems = new Problems();
    ObjectNode stored = Admission.admit(manifest, schemas.ofJob(framework.kind()), true, problems);
    if (!problems.isEmpty()) {
      return new Checked(manifest, errors(manifest, problems), Optional.empty());
    }
    ObjectNode metadata = stored.withObjectProperty("metadata");
    metadata.put("namespace", manifest.namespaceOr(namespace));
    if (manifest.name().isEmpty()) {
      String prefix = Json.text(metadata, "generateName");
      metadata.put(
          "name", prefix.substring(0, Math.min(prefix.length(), LONGEST_PREFIX)) + "xxxxx");
    }
    Job job = JobReader.read(framework, stored, defaults);
    job.spec().problems().forEach(each -> problems.add(each.field(), each.fault(), each.remedy()));
    PodRules.check(stored.path("spec"), problems);
    List<Finding> findings = errors(manifest, problems);
    job.spec().warnings().stream()
        .limit(Problems.MOST)
        .forEach(notice -> findings.add(warning(manifest, notice)));
    if (Json.MAPPER.writeValueAsBytes(stored).length > MetadataRules.MOST_ANNOTATION_BYTES) {
      findings.add(
          Finding.warning(
              manifest, "", "it is too large for kubectl apply; use --server-side, or create"));
    }
    return new Checked(
        manifest, findings, problems.isEmpty() ? Optional.of(job) : Optional.empty());
  }

  private Checked checkOther(Manifest manifest) {
    Optional<JsonNode> schema = schemas.ofBuiltIn(manifest.apiVersion(), manifest.kind());
    if (schema.isPresent()) {
      Problems problems = new Problems();
      Admission.admit(manifest, schema.get(), false, problems);
      return new Checked(manifest, errors(manifest, problems), Optional.empty());
    }
    List<Kind> served = Frameworks.ALL.stream().map(Framework::kind).toList();
    List<String> names = served.stream().map(Kind::name).toList();
    boolean meantAsJob =
        manifest.kind().toLowerCase(Locale.ROOT).contains("job")
            || Words.closest(Words.head(manifest.kind(), 100), names).isPresent();
    if (meantAsJob
        && served.stream().anyMatch(kind -> manifest.apiVersion().startsWith(kind.group() + "/"))) {
      return refused(
          manifest,
          "kind",
          "Coxswain does not run " + Manifests.spell(manifest.kind()),
          "use " + Words.anyOf(names));
    }
    if (!CUSTOM_TYPE.matcher(manifest.apiVersion() + " " + manifest.kind()).matches()) {
      return refused(
          manifest,
          "kind",
          "Kubernetes has no %s in %s"
              .formatted(Manifests.spell(manifest.kind()), Manifests.spell(manifest.apiVersion())),
          "kubectl api-resources lists the kinds");
    }
    String text = "not checked, since its schema is unknown; try kubectl apply --dry-run=server";
    return new Checked(
        manifest, List.of(Finding.warning(manifest, "kind", text)), Optional.empty());
  }

  /** The operator's warnings name no field, but one about an annotation quotes it. */
  private static Finding warning(Manifest manifest, Notice notice) {
    String field =
        manifest.body().at("/metadata/annotations").propertyNames().stream()
            .filter(key -> notice.message().contains("annotation " + Words.quote(key)))
            .findFirst()
            .map(key -> FieldPath.field("metadata.annotations", key))
            .orElse("spec");
    return Finding.warning(manifest, field, notice.message());
  }

  private static List<Finding> errors(Manifest manifest, Problems problems) {
    return problems.list().stream()
        .map(problem -> Finding.error(manifest, problem))
        .collect(Collectors.toCollection(ArrayList::new));
  }

  private static Checked refused(Manifest manifest, String field, String fault, String remedy) {
    return new Checked(
        manifest,
        List.of(Finding.error(manifest, new Problem(field, fault, remedy))),
        Optional.empty());
  }
}
