package io.coxswain.kube.client;

import static io.coxswain.testing.Await.eventually;
import static io.coxswain.testing.Manifests.json;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.autoscale.ActivePod;
import io.coxswain.cache.ChildDecoder;
import io.coxswain.kube.watch.WatchQuery;
import io.coxswain.model.ChildKind;
import io.coxswain.testing.TestCluster;
import io.coxswain.testing.TestNamespace;
import io.coxswain.text.Json;
import io.vertx.core.Vertx;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Protobuf and JSON mean the same to a real API server, in both directions. */
class ProtobufIT {
  private static final TestCluster CLUSTER = TestCluster.shared();
  private static final Vertx VERTX = Vertx.vertx();
  private static final ApiServerConnection SERVER =
      ApiServerConnection.connect(VERTX, new Kubeconfig(CLUSTER.kubeconfig()));
  private static final Map<String, List<String[]>> TABLE =
      ProtobufTable.text()
          .lines()
          .skip(1)
          .map(line -> line.split(" ", -1))
          .collect(groupingBy(words -> words[0]));

  private static final List<String> REFUSED_BEFORE_WEBHOOKS =
      List.of("priorityClassName", "priority", "preemptionPolicy", "runtimeClassName", "overhead");

  private static final String POD =
      """
      {'metadata': {'name': 'p', 'finalizers': ['example.org/kept'],
         'labels': {'training.kubeflow.org/operator-name': 'tfjob-controller',
                    'training.kubeflow.org/job-name': 'j', 'empty': '',
                    'training.kubeflow.org/replica-type': 'worker',
                    'training.kubeflow.org/replica-index': '3'},
         'annotations': {'coxswain.io/incarnation': '1.2', 'note': 'déjà 😀'},
         'ownerReferences': [{'apiVersion': 'kubeflow.org/v1', 'kind': 'TFJob', 'name': 'j',
                              'uid': 'u', 'controller': true}]},
       'spec': {'nodeName': 'n', 'restartPolicy': 'OnFailure',
         'volumes': [{'name': 'v', 'configMap': {'name': 'c'}}],
         'initContainers': [{'name': 'first', 'image': 'i'}],
         'containers': [{'name': 'main', 'image': 'i', 'args': ['a', 'b'],
           'resources': {'limits': {'cpu': '500m', 'nvidia.com/gpu': 2}},
           'livenessProbe': {'httpGet': {'port': 'web'}},
           'readinessProbe': {'tcpSocket': {'port': 80}}}]}}
      """;
  private static final String STATUS =
      """
      {'status': {'phase': 'Running', 'reason': 'Evicted', 'message': 'low on memory',
        'conditions': [{'type': 'Ready', 'status': 'True'},
                       {'type': 'DisruptionTarget', 'status': 'True', 'reason': 'Preempted',
                        'lastTransitionTime': '2026-01-02T03:04:05Z'}],
        'initContainerStatuses': [{'name': 'first', 'state': {'running': {}}}],
        'containerStatuses': [{'name': 'main', 'restartCount': 2,
          'state': {'waiting': {'reason': 'CrashLoopBackOff'}},
          'lastState': {'terminated': {'exitCode': -1, 'message': 'last words',
                                       'startedAt': '1970-01-01T00:00:00Z',
                                       'finishedAt': '2026-01-02T03:04:06Z'}}}]}}
      """;

  private final TestNamespace namespace = CLUSTER.namespace();
  private int samples;
  private boolean zeros;

  @AfterAll
  static void close() {
    VERTX.close().await();
  }

  @ParameterizedTest
  @CsvSource({"POD, false", "POD, true", "SERVICE, false", "SERVICE, true"})
  void everyFieldOfTheTableArrivesAsItDoesInJson(ChildKind kind, boolean zeros) throws IOException {
    this.zeros = zeros;
    ObjectNode object = sampleOf(kind.kind().name());
    object.put("apiVersion", "v1").put("kind", kind.kind().name());
    object.withObject("/metadata").put("namespace", namespace.name()).put("name", "sample");
    object.withObject("/spec").remove(REFUSED_BEFORE_WEBHOOKS);
    String path = ApiPaths.collection(kind.kind(), namespace.name()) + "?fieldValidation=Ignore";
    assertThat(ProtobufWriter.write(object)).isPresent();

    try (AdmissionSpy spy = new AdmissionSpy(VERTX, namespace)) {
      eventually(
          () ->
              assertThat(CLUSTER.call("POST", path, object).text()).contains(AdmissionSpy.REFUSAL));
      JsonNode fromJson = withoutManagers(spy.take());
      ApiResponse response =
          SERVER.send(ApiRequest.post(path, () -> object).metadataOnly()).await();

      assertThat(response.words()).contains(AdmissionSpy.REFUSAL);
      assertThat(withoutManagers(spy.take())).isEqualTo(fromJson);
      assertThat(fromJson.path("spec").size())
          .isGreaterThan(object.path("spec").size() * (zeros ? 2 : 3) / 4);
    }
  }

  @Test
  void aPodIsReadAsItIsFromJson() {
    CLUSTER.post(namespace.core("pods"), json(POD));
    CLUSTER.patch(namespace.core("pods/p/status"), json(STATUS));
    CLUSTER.delete(namespace.core("pods/p"));
    JsonNode fromJson = CLUSTER.get(namespace.core("pods/p"));
    WatchQuery pods = WatchQuery.of(ChildKind.POD.kind(), namespace.name(), ChildDecoder.FIELDS);

    ApiResponse page = SERVER.send(pods.page(10, "")).await();

    assertThat(Protobuf.isIn(page.body())).isTrue();
    assertThat(withoutZeros(Json.parse(Json.write(page.json().at("/items/0")))))
        .isEqualTo(withoutZeros(withoutManagers(fromJson).without(List.of("apiVersion", "kind"))));
    assertThat(ChildDecoder.read(ChildKind.POD, page.json(pods.fields().inList()).at("/items/0")))
        .isPresent()
        .isEqualTo(ChildDecoder.read(ChildKind.POD, fromJson));
    assertThat(ActivePod.of(page.json().at("/items/0")))
        .isPresent()
        .isEqualTo(ActivePod.of(fromJson));
  }

  @Test
  void aRefusalIsReadAsItIsFromJson() {
    String path = namespace.core("pods/none");

    ApiResponse response = SERVER.send(ApiRequest.get(path).preferringProtobuf()).await();

    assertThat(Protobuf.isIn(response.body())).isTrue();
    assertThat(response.notFound()).isTrue();
    assertThat(response.words())
        .isEqualTo(Json.text(Json.parse(CLUSTER.call("GET", path, null).text()), "message"));
  }

  /** Sets each field that we can write, no two to the same value, or else all to zero. */
  private ObjectNode sampleOf(String message) {
    ObjectNode object = Json.object();
    for (String[] words : TABLE.getOrDefault(message, List.of())) {
      String name = words[1];
      String type = words[4];
      if (!type.equals("time")) {
        switch (words[3]) {
          case "list" -> object.putArray(name).add(valueOf(type)).add(valueOf(type));
          case "map" -> object.putObject(name).set("key" + ++samples, valueOf(type));
          case "inline" -> object.setAll(sampleOf(type));
          default -> object.set(name, valueOf(type));
        }
      }
    }
    return object;
  }

  private JsonNode valueOf(String type) {
    int number = zeros ? 0 : ++samples;
    return switch (type) {
      case "string" -> Json.parse(zeros ? "\"\"" : "\"tëxt" + number + "\"");
      case "bool" -> Json.parse(Boolean.toString(!zeros));
      case "int32", "int64" -> Json.parse(Integer.toString(number));
      case "quantity", "int_or_string" ->
          Json.parse(number % 2 == 0 ? "\"" + number + "Mi\"" : Integer.toString(number));
      default -> sampleOf(type);
    };
  }

  private static ObjectNode withoutManagers(JsonNode object) {
    ObjectNode copy = (ObjectNode) object.deepCopy();
    copy.withObject("/metadata").remove("managedFields");
    return copy;
  }

  /** Drops what JSON may leave out: zeros, empty texts, and objects that hold nothing else. */
  private static JsonNode withoutZeros(JsonNode value) {
    if (value instanceof ArrayNode array) {
      array.forEach(ProtobufIT::withoutZeros);
    } else if (value instanceof ObjectNode object) {
      object.removeIf(
          child ->
              List.of("\"\"", "0", "false", "null", "{}").contains(withoutZeros(child).toString()));
    }
    return value;
  }
}
