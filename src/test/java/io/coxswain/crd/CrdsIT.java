package io.coxswain.crd;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.framework.FrameworkRegistry;
import io.coxswain.local.controlplane.ControlPlane;
import io.coxswain.local.controlplane.KubeBinaries;
import io.coxswain.model.status.JobStatus;
import io.coxswain.text.Json;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Tests the CRDs with kubectl on a real API server. */
class CrdsIT {
  private static final KubeBinaries PROGRAMS = KubeBinaries.locate(System.err::println);
  private static final String NO_ROLES = "'tfReplicaSpecs': {}";

  @TempDir private static Path cache;
  private static ControlPlane plane;

  private record Reply(int code, String text) {
    String accepted() {
      assertThat(code).as(text).isZero();
      return text;
    }

    String refused() {
      assertThat(code).as(text).isNotZero();
      return text;
    }

    JsonNode json() {
      return Json.parse(accepted());
    }
  }

  @BeforeAll
  static void applyTheCrds() throws Exception {
    plane = ControlPlane.start(PROGRAMS);
    for (String folder : List.of("", "mpi", "trainer")) {
      kubectl("", "apply -k " + CrdGenerator.DIRECTORY.resolve(folder)).accepted();
    }
    kubectl("", "wait crd --all --for=condition=Established").accepted();
  }

  @AfterAll
  static void stop() {
    plane.close();
  }

  @Test
  void everyKindIsServed() throws Exception {
    assertThat(kubectl("", "api-resources -o name").accepted().lines())
        .containsAll(FrameworkRegistry.ALL.stream().map(each -> each.kind().resource()).toList());
  }

  @Test
  void noDeploymentToolPrunesThem() throws Exception {
    assertThat(kubectl("", "get crd -o json").json().path("items"))
        .hasSizeGreaterThanOrEqualTo(FrameworkRegistry.ALL.size())
        .allSatisfy(
            crd -> {
              JsonNode marks = crd.at("/metadata/annotations");
              assertThat(Json.text(marks, "helm.sh/resource-policy")).isEqualTo("keep");
              assertThat(Json.text(marks, "argocd.argoproj.io/sync-options").split(","))
                  .contains("Prune=false", "Delete=false");
              assertThat(Json.text(marks, "kustomize.toolkit.fluxcd.io/prune"))
                  .isEqualTo("disabled");
            });
  }

  @Test
  void aJobIsAlwaysStoredWithARunPolicy() throws Exception {
    assertThat(create("TFJob", "bare", NO_ROLES).json().at("/spec/runPolicy"))
        .isEqualTo(json("{'suspend': false}"));
  }

  @Test
  void aTemplateIsStoredWhole() throws Exception {
    String template =
        """
        {'metadata': {'name': 'n', 'namespace': 's', 'labels': {'a': 'b'},
                      'annotations': {'c': 'd'}, 'finalizers': ['e.io/f']},
         'spec': {'schedulingGates': [{'name': 'g'}], 'activeDeadlineSeconds': 4000000000,
           'containers': [{'name': 'tensorflow', 'image': 'i',
             'resources': {'limits': {'nvidia.com/gpu': 1, 'memory': '1Gi'}},
             'readinessProbe': {'httpGet': {'port': 'http'}},
             'livenessProbe': {'tcpSocket': {'port': 80}}}],
           'volumes': [{'name': 'v', 'ephemeral': {'volumeClaimTemplate': {
             'metadata': {'labels': {'h': 'i'}},
             'spec': {'resources': {'requests': {'storage': '1Gi'}}}}}}]}}
        """;

    Reply reply =
        create("TFJob", "whole", "'tfReplicaSpecs': {'worker': {'template': " + template + "}}");

    assertThat(reply.json().at("/spec/tfReplicaSpecs/worker/template")).isEqualTo(json(template));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          'backoffLimit': 1                                                   | tfReplicaSpecs: Required
          'tfReplicaSpecs': {}, 'runPolicy': {'managedBy': 'me'}              | leave managedBy out
          'tfReplicaSpecs': {'PS': {'replicas': 'two'}}                       | PS.replicas
          'tfReplicaSpecs': {'PS': {'template': {'spec': {'contaners': []}}}} | contaners
          """)
  void aBadSpecIsRefusedByName(String spec, String complaint) throws Exception {
    assertThat(create("TFJob", "bad", spec).refused()).contains(complaint);
  }

  @Test
  void theManagerAndTheQueueAreFixedAndTheRestIsNot() throws Exception {
    String manager = "'managedBy': 'kueue.x-k8s.io/multikueue'";
    create("TFJob", "ours", NO_ROLES + ", 'runPolicy': {'schedulingPolicy': {'queue': 'a'}}")
        .accepted();
    create("TFJob", "theirs", NO_ROLES + ", 'runPolicy': {" + manager + "}").accepted();

    assertThat(
            List.of(
                setRunPolicy("ours", "{" + manager + "}").refused(),
                setRunPolicy("theirs", "null").refused(),
                setRunPolicy("theirs", "{'managedBy': 'kubeflow.org/training-operator'}")
                    .refused()))
        .allMatch(text -> text.contains("managedBy cannot be changed"));
    assertThat(setRunPolicy("ours", "{'schedulingPolicy': {'queue': 'b'}}").refused())
        .contains("queue cannot be changed");
    setRunPolicy("ours", "{'suspend': true}").accepted();
    setRunPolicy("theirs", "{'suspend': true}").accepted();
  }

  @Test
  void aFullStatusSurvivesAndFeedsTheColumnsAndTheScale() throws Exception {
    JsonNode schema =
        CrdGenerator.of(FrameworkRegistry.named("JAXJob").orElseThrow())
            .at("/spec/versions/0/schema/openAPIV3Schema/properties/status");
    JsonNode full = filled(schema);
    ObjectNode job =
        (ObjectNode) create("JAXJob", "full", "'jaxReplicaSpecs': {'Worker': {}}").json();
    job.set("status", Json.parse(Json.write(Json.read(full, JobStatus.class))));

    Reply saved =
        kubectl(Json.write(job), "replace --subresource=status --validate=strict -o json -f -");

    assertThat(saved.json().path("status")).isEqualTo(full);
    assertThat(kubectl("", "get jaxjobs").accepted())
        .containsPattern("NAME +STATE +RESTARTS +CAUSE +AGE\nfull +1-3 +7 +1-3 +\\d+s");
    kubectl("", "scale jaxjob full --replicas=5").accepted();
    JsonNode scale = kubectl("", "get jaxjob full --subresource=scale -o json").json();
    assertThat(scale.path("spec")).isEqualTo(json("{'replicas': 5}"));
    assertThat(scale.path("status")).isEqualTo(json("{'replicas': 7, 'selector': '1-3'}"));
  }

  /**
   * Builds a value with every field set. Each {@code reason} is a valid reason code, and every
   * other string is a valid range of replicas or a valid time.
   */
  private static JsonNode filled(JsonNode schema) {
    ObjectNode object = Json.object();
    schema
        .path("properties")
        .forEachEntry(
            (name, field) ->
                object.set(name, name.equals("reason") ? json("'PodFailed'") : filled(field)));
    if (schema.has("additionalProperties")) {
      object.set("Worker", filled(schema.path("additionalProperties")));
    }
    return switch (Json.text(schema, "type")) {
      case "object" -> object;
      case "array" -> Json.MAPPER.createArrayNode().add(filled(schema.path("items")));
      case "boolean" -> json("true");
      case "string" -> json(schema.has("format") ? "'2026-01-02T03:04:05Z'" : "'1-3'");
      default -> json("7");
    };
  }

  private static Reply create(String kind, String name, String spec) throws Exception {
    String job =
        "{'apiVersion': 'kubeflow.org/v1', 'kind': '%s', 'metadata': {'name': '%s'}, 'spec': {%s}}"
            .formatted(kind, name, spec);
    return kubectl(Json.write(json(job)), "create -o json -f -");
  }

  private static Reply setRunPolicy(String name, String policy) throws Exception {
    String patch = Json.write(json("{'spec': {'runPolicy': " + policy + "}}"));
    return kubectl("", "patch tfjob " + name + " --type=merge -p " + patch);
  }

  private static JsonNode json(String singleQuoted) {
    return Json.parse(singleQuoted.replace('\'', '"'));
  }

  private static Reply kubectl(String input, String arguments)
      throws IOException, InterruptedException {
    List<String> command = new ArrayList<>();
    command.add(PROGRAMS.kubectl().orElseThrow().toString());
    command.addAll(List.of("--kubeconfig=" + plane.kubeconfig(), "--cache-dir=" + cache));
    command.addAll(List.of(arguments.split(" ")));
    Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
    try (OutputStream in = process.getOutputStream()) {
      in.write(input.getBytes(UTF_8));
    }
    String text = new String(process.getInputStream().readAllBytes(), UTF_8);
    return new Reply(process.waitFor(), text);
  }
}
