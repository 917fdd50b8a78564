package io.coxswain.cli.check;

import static io.coxswain.testing.Await.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.coxswain.cli.manifest.BadFileException;
import io.coxswain.cli.manifest.Manifest;
import io.coxswain.framework.FrameworkRegistry;
import io.coxswain.kube.client.ApiPaths;
import io.coxswain.local.controlplane.KubeBinaries;
import io.coxswain.model.Job;
import io.coxswain.model.ResourceKind;
import io.coxswain.testing.CoxswainProcess;
import io.coxswain.testing.Fuzz;
import io.coxswain.testing.TestCluster;
import io.coxswain.testing.TestNamespace;
import io.coxswain.text.Json;
import io.coxswain.text.MessageText;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.core.JsonPointer;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Checks that {@code check} accepts and refuses the same input as a real API server and the real
 * kubectl.
 */
class AgreementIT {
  private static final String DRY_RUN = "?dryRun=All&fieldValidation=Strict";
  private static final JsonNode VALUES =
      Json.parse(
          """
          [null, true, 0, -1, 7, 0.5, 3000000000, 1e30, "", "7", "true", "Two Words", "é", "a/b/c",
           "a.b", "-a", "2024-01-31", [], ["a"], [null], [1], [{}], {}, {"a": "b"}, {"a b": "c"}, {"a": 1},
           "one-character-too-long-for-a-label-which-may-have-sixty-three-xx"]
          """);

  private final TestCluster cluster = TestCluster.shared();
  private final OpenApiSchemas schemas = new OpenApiSchemas();
  private final ManifestChecker checker = new ManifestChecker(Examples.DEFAULTS, "default");

  @Test
  void aChangedJobIsRefusedIfAndOnlyIfTheApiServerRefusesIt() {
    List<JsonNode> examples =
        Examples.texts().stream()
            .flatMap(text -> Examples.read(text).stream())
            .filter(manifest -> FrameworkRegistry.named(manifest.kind()).isPresent())
            .map(Manifest::body)
            .toList();
    ObjectNode rich = Examples.read(Examples.RICH).get(0).asNewObject();
    rich.withObject("/metadata").put("generateName", "rich-").put("generation", 2).put("uid", "u2");
    List<String> disagreements = new ArrayList<>();
    Map<Boolean, Integer> countByRefused = new TreeMap<>();
    Fuzz.times(
        600,
        random -> {
          JsonNode job = (random.nextBoolean() ? rich : Fuzz.oneOf(random, examples)).deepCopy();
          ResourceKind kind = FrameworkRegistry.named(Json.text(job, "kind")).orElseThrow().kind();
          String change = change(random, job);
          Manifest manifest = Examples.read(Json.write(job)).get(0);
          ProblemCollector problems = new ProblemCollector();

          AdmissionCheck.admit(manifest, schemas.ofJob(kind), true, problems);

          TestCluster.Answer answer =
              cluster.call(
                  "POST", ApiPaths.collection(kind, "default") + DRY_RUN, manifest.asNewObject());
          boolean refused = answer.code() != 201;
          // The API server stores a number that is too large for its format. Only the operator or a
          // pod refuses it, so that finding is left out of the comparison.
          boolean found =
              problems.list().stream().anyMatch(problem -> !problem.remedy().contains("32 bits"));
          if (found != refused) {
            disagreements.add(
                change + ": " + problems.list() + ": " + MessageText.head(answer.toString(), 300));
          }
          assertThat(check(manifest).hasErrors() || !refused).as(change).isTrue();
          countByRefused.merge(refused, 1, Integer::sum);
        });
    assertThat(disagreements).isEmpty();
    assertThat(countByRefused.values()).hasSize(2).allMatch(count -> count > 100);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          stage: one        | stage: one of two
          1Gi               | 1GB
          1Gi               | -1Gi
          cpu: 500m         | cpu: 3
          memory:           | gpu:
          500m, nvidia.com/gpu: 1 | 500m, nvidia.com/gpu: 0
          name: data, mount | name: date, mount
          ', mountPath: /data' | ''
          name: data        | name: my_data
          name: RATE        | name: RATE=1
          '"0.1"'           | '"0.1", valueFrom: {fieldRef: {fieldPath: metadata.name}}'
          name: board       | name: tensorboard-port
          6006              | 66006
          TCP               | tcp
          Always            | always
          trainer:1         | '"trainer:1 "'
          """)
  void theApiServerRefusesThePodsOfATemplateThatCheckRefuses(String good, String bad) {
    Manifest manifest = Examples.read(Examples.RICH.replace(good, bad)).get(0);
    ObjectNode template = manifest.asNewObject().withObject("/spec/tfReplicaSpecs/worker/template");
    template.put("apiVersion", "v1").put("kind", "Pod").withObject("/metadata").put("name", "pod");

    assertThat(check(manifest).hasErrors()).isTrue();
    assertThat(cluster.call("POST", "/api/v1/namespaces/default/pods" + DRY_RUN, template).code())
        .isIn(400, 422);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          env: [          | {name: RATE}                           | true
          env: [          | {name: OTHER}                          | false
          ports: [        | {containerPort: 6006}                  | true
          ports: [        | {containerPort: 6006, protocol: UDP}   | false
          volumeMounts: [ | {name: data, mountPath: /data}         | true
          volumes: [      | {name: data}                           | true
          """)
  void aRepeatedKeyInAListIsRefusedByBoth(String list, String item, boolean refused) {
    Manifest manifest = Examples.read(Examples.RICH.replace(list, list + item + ", ")).get(0);
    String jobs = "/apis/kubeflow.org/v1/namespaces/default/tfjobs";

    assertThat(check(manifest).findings().toString().contains("is used twice")).isEqualTo(refused);
    assertThat(cluster.call("POST", jobs + DRY_RUN, manifest.asNewObject()).code())
        .isEqualTo(refused ? 422 : 201);
  }

  @Test
  void whatIsRenderedIsWhatTheOperatorMakes() {
    TestNamespace namespace = cluster.namespace();
    Manifest manifest = Examples.read(Examples.RICH).get(0);
    Job job =
        new ManifestChecker(Examples.DEFAULTS, namespace.name())
            .check(List.of(manifest))
            .toList()
            .get(0)
            .job()
            .orElseThrow();
    Map<String, JsonNode> rendered = new TreeMap<>();
    ChildPreview.forEachChild(
        job,
        child -> {
          String plural = Json.text(child, "kind").toLowerCase(Locale.ROOT) + "s";
          rendered.put(
              plural + "/" + ApiPaths.nameOf(child),
              cluster.post(namespace.core(plural) + DRY_RUN, child));
        });

    try (CoxswainProcess operator = CoxswainProcess.serve(namespace)) {
      namespace.submit(manifest.body());
      namespace.awaitPods("rich", 2);

      assertThat(rendered).hasSize(4);
      rendered.forEach(
          (path, child) ->
              eventually(
                  () -> {
                    JsonNode made = cluster.find(namespace.core(path));
                    for (String part :
                        List.of("/spec", "/metadata/labels", "/metadata/annotations")) {
                      assertThat(made.at(part)).as(operator::log).isEqualTo(child.at(part));
                    }
                  }));
    } finally {
      // These pods ask for GPUs, which an autoscaler on the shared cluster would keep free for
      // them.
      cluster.delete(namespace.core("pods"));
    }
  }

  @Test
  void scalarsHaveTheValuesThatKubectlGivesThem(@TempDir Path directory) throws Exception {
    String yaml =
        """
        apiVersion: example.com/v1
        kind: Words
        metadata: {name: words}
        flags: [y, n, Y, N, yes, No, ON, off, True, tRue, yEs, ~, null, Null, nil, !!str yes]
        whole: [0, -0, +7, 010, 0o17, 089, 0x1F, -0b11, 1_000, _1, 2.0, 1e3, 9007199254740993, !!int "3"]
        other: [.5, 1e-3, 1., -.5E+1, 1e999, 1e, 1.2.3, 0x, 12:30, 2024-01-31, 2024-01-31T12:00:00Z, =, ٣]
        keys: {y: a, off: b, 010: c, 1.5: d, "no": e}
        base: &base {a: 1, b: [&two 2]}
        merged: {<<: [*base, {a: 3, c: *two}], b: []}
        args: [python, -, --rate, a:b, "\\L"]
        folded: >-
          one
          two
        """;

    assertThat(Json.parse(kubectl(directory, yaml).orElseThrow()))
        .isEqualTo(Examples.read(yaml).get(0).body());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "%YAML 1.2\n---\n@",
        "--- {@}",
        "@\nsize: .inf",
        "@\na: *b",
        "@\na: [http://host/?b]",
        "@\n~: a",
        "@\na:\n\tb: c"
      })
  void whatKubectlCannotReadIsRefused(String form, @TempDir Path directory) throws Exception {
    String object = "apiVersion: v1\nkind: Pod\nmetadata: {name: a}";
    String yaml = form.replace("@", form.contains("{@}") ? object.replace("\n", ", ") : object);

    assertThat(kubectl(directory, yaml)).isEmpty();
    assertThatThrownBy(() -> Examples.read(yaml)).isInstanceOf(BadFileException.class);
  }

  @ParameterizedTest
  @ValueSource(strings = {"creationTimestamp: null", "unknown: null"})
  void aFieldThatIsNullIsDroppedAsKubectlApplyDropsIt(String field, @TempDir Path directory)
      throws Exception {
    String yaml = Examples.RICH.replace("metadata: {lab", "metadata: {" + field + ", lab");

    assertThat(yaml).contains(field);
    assertThat(
            kubectl(directory, yaml, "apply", "--dry-run=server", "-n", cluster.namespace().name()))
        .isPresent();
    assertThat(check(Examples.read(yaml).get(0)).findings()).isEmpty();
  }

  private CheckResult check(Manifest manifest) {
    return checker.check(List.of(manifest)).toList().get(0);
  }

  /** Replaces, removes or renames one value under metadata or spec, and describes the change. */
  private static String change(Random random, JsonNode job) {
    List<JsonPointer> places = new ArrayList<>();
    List.of("/metadata", "/spec").forEach(top -> collect(job, JsonPointer.compile(top), places));
    JsonPointer place = Fuzz.oneOf(random, places);
    JsonNode value = VALUES.get(random.nextInt(VALUES.size()));
    if (job.at(place.head()) instanceof ArrayNode list) {
      list.set(place.last().getMatchingIndex(), value);
      return place + " = " + value;
    }
    ObjectNode parent = (ObjectNode) job.at(place.head());
    String key = place.last().getMatchingProperty();
    JsonNode old = parent.remove(key);
    switch (random.nextInt(10)) {
      case 0 -> {
        return place + " removed";
      }
      case 1 -> {
        parent.set(key.toUpperCase(Locale.ROOT), old);
        return place + " in capitals";
      }
      default -> {
        parent.set(key, value);
        return place + " = " + value;
      }
    }
  }

  private static void collect(JsonNode root, JsonPointer place, List<JsonPointer> places) {
    places.add(place);
    JsonNode node = root.at(place);
    node.propertyNames().forEach(name -> collect(root, place.appendProperty(name), places));
    for (int index = 0; node.isArray() && index < node.size(); index++) {
      collect(root, place.appendIndex(index), places);
    }
  }

  /** Returns the JSON that kubectl converts a file to, or nothing if kubectl refuses the file. */
  private Optional<String> kubectl(Path directory, String yaml) throws Exception {
    return kubectl(directory, yaml, "patch", "--local", "--type=json", "--patch=[]");
  }

  private Optional<String> kubectl(Path directory, String yaml, String... command)
      throws Exception {
    ProcessBuilder builder =
        new ProcessBuilder(
            KubeBinaries.locate(System.err::println).kubectl().orElseThrow().toString(),
            "--kubeconfig=" + cluster.kubeconfig());
    builder.command().addAll(List.of(command));
    builder.command().add("--output=json");
    builder.command().add("--filename=" + Files.writeString(directory.resolve("file.yaml"), yaml));
    Process kubectl = builder.redirectErrorStream(true).start();
    String output = new String(kubectl.getInputStream().readAllBytes(), UTF_8);
    return kubectl.waitFor() == 0 ? Optional.of(output) : Optional.empty();
  }
}
