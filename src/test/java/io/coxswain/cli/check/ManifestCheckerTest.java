package io.coxswain.cli.check;

import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.cli.manifest.BadFileException;
import io.coxswain.cli.manifest.Manifest;
import io.coxswain.cli.manifest.TextFile;
import io.coxswain.framework.FrameworkRegistry;
import io.coxswain.model.Job;
import io.coxswain.testing.Fuzz;
import io.coxswain.text.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Tests the findings that {@link ManifestChecker} reports, without a cluster. */
class ManifestCheckerTest {
  private static final ManifestChecker CHECKER = new ManifestChecker(Examples.DEFAULTS, "default");

  @Test
  void theExamplesHaveNoFindings() {
    assertThat(findings(Examples.RICH)).isEmpty();
    assertThat(Examples.texts())
        .isNotEmpty()
        .allSatisfy(text -> assertThat(findings(text)).isEmpty());
  }

  @ParameterizedTest(name = "{1}")
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          org/v1         | org/v1beta1    |  1 | apiVersion       | write kubeflow.org/v1
          TFJob          | tfjob          |  2 | kind             | write TFJob
          TFJob          | MXJob          |  2 | kind             | use TFJob, PyTorchJob
          TFJob          | TFJb           |  2 | kind             | use TFJob, PyTorchJob
          TFJob          | ＴＦＪｏｂ     |  2 | kind             | <U+FF34>
          name: rich     | name: Rich     |  4 | metadata.name    | lower-case
          name: rich     | name: 1st      |  4 | metadata.name    | start with a letter
          vision         | 2024           |  5 | labels.team      | put it in quotes
          vision         | Zürich         |  5 | labels.team      | <U+00FC>
          10m            | 10 min         |  7 | stall-timeout]   | such as 90s
          Limit: 3       | Limit: "3"     | 13 | backoffLimit     | without quotes
          Limit: 3       | Limit: -1      | 13 | backoffLimit     | use 0 or more
          Limit: 3       | limit: 3       | 13 | backofflimit     | did you mean backoffLimit?
          suspend: false | suspend: "no"  | 15 | suspend          | true or false
          training-op    | other-op       | 16 | managedBy        | leave managedBy out
          replicas: 2    | replicas: 10001 | 19 | replicas        | past 10,000 replicas
          ExitCode       | Sometimes      | 20 | restartPolicy    | ExitCode
          metadata: {lab | nodeSelector: {lab | 22 | nodeSelector | move it under spec
          "0.1"          | 1e-3           | 29 | env[0].value     | put it in quotes
          "0.1"          | n              | 29 | env[0].value     | YAML reads as false
          500m           | 0.5            | 33 | requests.cpu     | text in quotes
          1Gi            | 1GB            | 34 | limits.memory    | 4Gi
          """)
  void anErrorNamesItsLineItsFieldAndItsRemedy(
      String good, String bad, int line, String field, String remedy) {
    assertThat(findings(Examples.RICH.replace(good, bad)))
        .singleElement()
        .satisfies(
            finding ->
                assertThat(finding.toString())
                    .startsWith("job.yaml:" + line + ": error: ")
                    .contains(field + ": ", remedy));
  }

  @Test
  void aMisspeltAnnotationIsAWarningOnItsOwnLine() {
    assertThat(findings(Examples.RICH.replace("stall-timeout", "stal-timeout")))
        .singleElement()
        .asString()
        .startsWith("job.yaml:7: warning: ")
        .contains("did you mean coxswain.io/stall-timeout?");
  }

  @Test
  void anExportedJobAndOneWithAGeneratedNamePass() {
    String exported =
        Examples.RICH.replace("  name: rich", "  name: rich\n  resourceVersion: '7'\n  uid: u2")
            + "status: {conditions: [{type: Succeeded, status: 'True'}], coxswain: {progress:"
            + " {step: 1, stepsPerSecond: 0.5, time: '2030-01-01T00:00:00Z'}}}";

    assertThat(findings(exported)).isEmpty();
    assertThat(findings(Examples.RICH.replace("name: rich", "generateName: rich-"))).isEmpty();
  }

  @Test
  void aSecondObjectOfTheSameNameIsAnError() {
    assertThat(findings(Examples.RICH + "---\n" + Examples.RICH))
        .singleElement()
        .asString()
        .contains("job.yaml:39: error", "job.yaml:1 has the same name");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          v1                | ConfigMap  | data: {a: 1}       | error: ConfigMap x: data.a: the number 1
          v1                | ConfigMap  | dtaa: {}           | did you mean data?
          v1                | Configmap  | data: {}           | error: Configmap x: kind:
          apps/v1           | Deployment | spec: {replicas: a} | spec.replicas
          kueue.x-k8s.io/v1 | LocalQueue | spec: {}           | warning: LocalQueue x: kind: not checked
          """)
  void otherKindsAreCheckedAsFarAsTheyAreKnown(
      String apiVersion, String kind, String rest, String message) {
    String yaml = "{apiVersion: %s, kind: %s, metadata: {name: x}, %s}";

    assertThat(findings(yaml.formatted(apiVersion, kind, rest)))
        .singleElement()
        .asString()
        .contains(message);
  }

  @Test
  void theProjectsOwnCrdsPassAsObjects() {
    assertThat(findings(TextFile.bundled("k8s/crds/tfjobs.kubeflow.org.yaml").text())).isEmpty();
  }

  @Test
  void everyKeywordAndRuleOfTheCrdsIsUnderstood() {
    OpenApiSchemas schemas = new OpenApiSchemas();
    FrameworkRegistry.ALL.stream()
        .flatMap(framework -> FrameworkRegistry.kindsOf(framework).stream())
        .forEach(kind -> assertUnderstood(schemas.ofJob(kind)));
  }

  @Test
  void renderedYamlReadsBackAsItWas() {
    Job job = CHECKER.check(Examples.read(Examples.RICH)).toList().get(0).job().orElseThrow();
    List<ObjectNode> children = new ArrayList<>();
    ChildPreview.forEachChild(job, children::add);
    List.of("y", "0o17", "1e3", "089", "a\n b\n", "~", "\33[0m", "a\n---\nb", "12:30", "😀")
        .forEach(children.get(1).withArray("/spec/containers/0/args")::add);

    String yaml = children.stream().map(ChildPreview::yaml).collect(Collectors.joining());

    assertThat(Examples.read(yaml)).hasSize(4).map(Manifest::body).isEqualTo(children);
  }

  @Test
  void aDamagedFileNeverCausesAnUnexpectedException() {
    List<String> pieces =
        List.of(
            "\n", "  ", "\t", ": ", "- ", "[", "]", "{", "}", "&a ", "*a", "<<: ", "!", "!!int ",
            "\"", "'", "\\", "\\u", "\\x", "|", ">", "#", "? ", "~", "---\n", "%", "-1", "é",
            "\u2028", "\r");
    List<String> texts =
        new ArrayList<>(
            List.of(Examples.RICH, Json.write(Examples.read(Examples.RICH).get(0).body())));
    Examples.texts().stream().filter(text -> text.length() < 2_000).forEach(texts::add);
    Fuzz.times(
        3_000,
        random -> {
          try {
            for (Finding finding :
                findings(Fuzz.damage(random, Fuzz.oneOf(random, texts), pieces))) {
              assertThat(finding.toString()).matches("job\\.yaml:\\d+: \\P{Cc}+");
            }
          } catch (BadFileException e) {
            assertThat(e).hasMessageMatching("job\\.yaml:\\P{Cc}+");
          }
        });
  }

  private static void assertUnderstood(JsonNode schema) {
    assertThat(SchemaRules.KEYWORDS).containsAll(schema.propertyNames());
    assertThat(Json.text(schema, "format")).isIn("", "int32", "int64", "date-time");
    assertThat(Json.text(schema, "type"))
        .isIn("", "object", "array", "string", "integer", "number", "boolean");
    for (JsonNode validation : schema.path("x-kubernetes-validations")) {
      String rule = Json.text(validation, "rule");
      assertThat(SchemaRules.satisfiesRule(rule, Json.MAPPER.stringNode("?")))
          .isEqualTo(rule.contains("oldSelf"));
    }
    schema.path("properties").forEach(ManifestCheckerTest::assertUnderstood);
    Stream.of("items", "additionalProperties")
        .filter(schema::has)
        .forEach(keyword -> assertUnderstood(schema.get(keyword)));
  }

  private static List<Finding> findings(String text) {
    return CHECKER.check(Examples.read(text)).flatMap(each -> each.findings().stream()).toList();
  }
}
