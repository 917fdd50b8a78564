package io.coxswain.simulation;

import io.coxswain.kube.client.ApiPaths;
import io.coxswain.kube.client.ApiRequest;
import io.coxswain.kube.client.ApiResponse;
import io.coxswain.model.Labels;
import io.coxswain.text.Json;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.core.JsonPointer;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Answers the operator as an API server does, and has each write checked before it lands. */
final class SimulatedApiServer {
  /** A request as it left the operator. The name is empty for a create or a list. */
  record Call(
      String method,
      String resource,
      String name,
      String query,
      boolean forLog,
      boolean metadataOnly,
      JsonNode body,
      long sentAt) {
    static Call of(ApiRequest request, long now) {
      String path = request.path().split("\\?", 2)[0];
      String[] parts = PREFIX.matcher(path).replaceFirst("").split("/", -1);
      return new Call(
          request.method().name(),
          parts[0],
          parts.length > 1 ? parts[1] : "",
          request.path().substring(path.length()),
          path.endsWith("/log"),
          request.accept().contains("PartialObjectMetadata"),
          request.body() == null ? Json.object() : request.body().get(),
          now);
    }

    boolean isWrite() {
      return !method.equals("GET");
    }
  }

  private static final Pattern PREFIX =
      Pattern.compile("/(api|apis/[^/]+)/[^/]+/(namespaces/ml/)?");
  private static final ApiResponse CONFLICT = ApiResponse.of(409, "conflict");

  private final SimulatedEtcd store;
  private final SimulatedLogs logs;
  private final InvariantChecker checker;

  SimulatedApiServer(SimulatedEtcd store, SimulatedLogs logs, InvariantChecker checker) {
    this.store = store;
    this.logs = logs;
    this.checker = checker;
  }

  ApiResponse answer(Call call) {
    checker.onRequest(call);
    if (call.method().equals("POST")) {
      return call.resource().equals("events") ? ApiResponse.of(201, "{}") : create(call);
    }
    if (call.name().isEmpty()) {
      return listForJob(call);
    }
    ObjectNode object = store.get(call.resource(), call.name());
    if (object == null) {
      return ApiResponse.of(404, "not found");
    }
    return switch (call.method()) {
      case "GET" ->
          call.forLog()
              ? logs.latestLines(object, call.query())
              : (call.metadataOnly()
                  ? metadataOf(object)
                  : ApiResponse.of(200, Json.write(object)));
      case "PUT" -> putStatus(call, object);
      case "PATCH" -> patch(call, object);
      case "DELETE" -> delete(call, object);
      default -> throw new IllegalArgumentException(call.method());
    };
  }

  private ApiResponse listForJob(Call call) {
    ObjectNode list = Json.object();
    list.putObject("metadata").put("resourceVersion", Long.toString(store.version()));
    String name = call.query().substring(call.query().indexOf("%3D") + 3);
    String field =
        call.query().startsWith("?label")
            ? "/metadata/labels/" + Labels.JOB.replace("/", "~1")
            : "/metadata/name";
    store.list(call.resource()).stream()
        .filter(object -> object.at(field).asString("").equals(name))
        .forEach(list.putArray("items")::add);
    return ApiResponse.of(200, Json.write(list));
  }

  private ApiResponse create(Call call) {
    if (store.get(call.resource(), ApiPaths.nameOf(call.body())) != null) {
      return CONFLICT;
    }
    checker.checkCreate(call);
    // A key is random, and must not make two runs of one seed differ.
    ObjectNode object = Json.object().setAll((ObjectNode) call.body()).without("stringData");
    return metadataOf(store.create(call.resource(), object));
  }

  private ApiResponse putStatus(Call call, ObjectNode job) {
    if (!meets(job, call.body().path("metadata"))) {
      return CONFLICT;
    }
    JsonNode status = call.body().get("status");
    checker.checkStatus(job, status);
    return metadataOf(
        store.update(call.resource(), call.name(), next -> next.set("status", status)));
  }

  private ApiResponse patch(Call call, ObjectNode object) {
    ObjectNode patched = object.deepCopy();
    for (JsonNode operation : call.body()) {
      JsonPointer path = JsonPointer.compile(Json.text(operation, "path"));
      JsonNode value = operation.get("value");
      if (Json.text(operation, "op").equals("add")) {
        patched.withObject(path.head()).set(path.last().getMatchingProperty(), value);
      } else if (value.isNull()
          ? !patched.at(path).isMissingNode()
          : !patched.at(path).equals(value)) {
        return ApiResponse.of(422, "the test failed");
      }
    }
    checker.checkPatch(call, object, patched);
    return metadataOf(
        store.update(
            call.resource(),
            call.name(),
            next -> {
              next.setAll(patched.deepCopy().retain("spec", "data"));
              next.withObjectProperty("metadata")
                  .set("annotations", patched.at("/metadata/annotations"));
            }));
  }

  private ApiResponse delete(Call call, ObjectNode object) {
    if (!meets(object, call.body().path("preconditions"))) {
      return CONFLICT;
    }
    boolean forced = call.body().path("gracePeriodSeconds").asInt(1) == 0;
    checker.checkDelete(call, object, forced);
    store.delete(call.resource(), call.name(), forced);
    return metadataOf(object);
  }

  private static boolean meets(JsonNode object, JsonNode conditions) {
    return Stream.of("uid", "resourceVersion")
        .filter(conditions::has)
        .allMatch(field -> conditions.get(field).equals(object.path("metadata").get(field)));
  }

  private static ApiResponse metadataOf(ObjectNode object) {
    return ApiResponse.of(200, Json.write(Json.object().set("metadata", object.get("metadata"))));
  }
}
