package io.coxswain.cli.check;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.coxswain.cli.manifest.FieldPath;
import io.coxswain.cli.manifest.ManifestReader;
import io.coxswain.text.Json;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Checks names, labels, annotations, finalizers and owner references as the API server does. */
final class MetadataRules {
  static final int MAX_ANNOTATION_BYTES = 256 << 10;

  private static final String LOWER = "[a-z0-9]([-a-z0-9]*[a-z0-9])?";
  private static final Pattern DNS_LABEL = Pattern.compile(LOWER);
  private static final Pattern SUBDOMAIN = Pattern.compile(LOWER + "(\\." + LOWER + ")*");
  private static final Pattern LABEL_VALUE =
      Pattern.compile("\\p{Alnum}([-\\w.]{0,61}\\p{Alnum})?");
  private static final String LABEL_VALUE_FORM =
      "up to 63 letters, digits, hyphens, underscores and dots, with a letter or digit at each end";

  private final ProblemCollector problems;

  MetadataRules(ProblemCollector problems) {
    this.problems = problems;
  }

  /** Checks an object's top-level metadata, which must already have passed the schema check. */
  void checkObject(JsonNode metadata) {
    if (Json.text(metadata, "name").isEmpty() && Json.text(metadata, "generateName").isEmpty()) {
      problems.add("metadata.name", "the object has no name", "give it one");
    }
    if (!Json.text(metadata, "namespace").isEmpty()) {
      checkDnsLabel("metadata.namespace", Json.text(metadata, "namespace"));
    }
    checkOwners(metadata.path("ownerReferences"));
    checkTemplate(metadata, "metadata");
  }

  /**
   * Checks a job's name. Names of other kinds are not checked, because each kind has its own rule.
   */
  void checkJobName(JsonNode metadata) {
    String name = Json.text(metadata, "name");
    if (!name.isEmpty()) {
      checkSubdomain("metadata.name", name);
    }
    String prefix = Json.text(metadata, "generateName");
    if (!prefix.isEmpty()) {
      checkSubdomain("metadata.generateName", prefix.replaceFirst("-$", "a"));
    }
  }

  /**
   * Checks the metadata that a pod template shares with any object: labels, annotations and
   * finalizers.
   */
  void checkTemplate(JsonNode metadata, String path) {
    checkLabels(path + ".labels", metadata.path("labels"));
    JsonNode annotations = metadata.path("annotations");
    long bytes = 0;
    for (String key : annotations.propertyNames()) {
      checkQualifiedName(FieldPath.field(path + ".annotations", key), key.toLowerCase(Locale.ROOT));
      bytes += (key + Json.text(annotations, key)).getBytes(UTF_8).length;
    }
    if (bytes > MAX_ANNOTATION_BYTES) {
      problems.add(path + ".annotations", "they take " + bytes + " bytes", "keep them to 256 KiB");
    }
    List<String> finalizers =
        metadata.path("finalizers").valueStream().map(JsonNode::asString).toList();
    finalizers.forEach(name -> checkQualifiedName(path + ".finalizers", name));
    if (finalizers.containsAll(List.of("orphan", "foregroundDeletion"))) {
      problems.add(path + ".finalizers", "orphan contradicts foregroundDeletion", "keep one");
    }
  }

  void checkLabels(String path, JsonNode labels) {
    labels.forEachEntry(
        (key, value) -> {
          String field = FieldPath.field(path, key);
          String text = value.asString();
          checkQualifiedName(field, key);
          require(
              text.isEmpty() || LABEL_VALUE.matcher(text).matches(), field, text, LABEL_VALUE_FORM);
        });
  }

  void checkDnsLabel(String field, String name) {
    require(
        name.length() <= 63 && DNS_LABEL.matcher(name).matches(),
        field,
        name,
        "up to 63 lower-case letters, digits and hyphens, with no hyphen at either end");
  }

  private void checkSubdomain(String field, String name) {
    require(
        isSubdomain(name),
        field,
        name,
        "lower-case letters, digits and hyphens, with no hyphen at either end");
  }

  private void checkQualifiedName(String field, String name) {
    int slash = name.indexOf('/');
    require(
        (slash < 0 || isSubdomain(name.substring(0, slash)))
            && LABEL_VALUE.matcher(name.substring(slash + 1)).matches(),
        field,
        name,
        LABEL_VALUE_FORM + ", after an optional prefix such as example.com/");
  }

  private void checkOwners(JsonNode owners) {
    String path = "metadata.ownerReferences";
    for (int index = 0; index < owners.size(); index++) {
      JsonNode owner = owners.get(index);
      if (!Json.text(owner, "apiVersion").matches("([^/]*/)?[^/]+")
          || (Json.text(owner, "apiVersion") + Json.text(owner, "kind")).equals("v1Event")
          || Stream.of("kind", "name", "uid").anyMatch(key -> Json.text(owner, key).isEmpty())) {
        problems.add(
            FieldPath.item(path, index),
            "this names no owner",
            "give its apiVersion, kind, name and uid");
      }
    }
    if (owners.valueStream().filter(owner -> owner.path("controller").asBoolean(false)).count()
        > 1) {
      problems.add(path, "more than one owner is the controller", "choose one");
    }
  }

  private static boolean isSubdomain(String name) {
    return name.length() <= 253 && SUBDOMAIN.matcher(name).matches();
  }

  private void require(boolean valid, String field, String text, String form) {
    if (!valid) {
      problems.add(field, ManifestReader.quoteAscii(text) + " is not valid", "use " + form);
    }
  }
}
