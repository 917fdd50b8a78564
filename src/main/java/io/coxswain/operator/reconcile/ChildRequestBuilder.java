package io.coxswain.operator.reconcile;

import io.coxswain.kube.client.ApiPaths;
import io.coxswain.kube.client.ApiRequest;
import io.coxswain.model.Labels;
import io.coxswain.model.observed.ObservedPod;
import io.coxswain.plan.resources.ChildAction;
import io.coxswain.text.Json;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import tools.jackson.core.JsonPointer;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Builds the request that deletes or patches an existing child. Every request names the child's
 * UID, so it fails if another object has taken the name.
 */
final class ChildRequestBuilder {
  private static final String ANNOTATIONS = "/metadata/annotations";
  private static final String OWNERS = "/metadata/ownerReferences";

  private ChildRequestBuilder() {}

  static ApiRequest of(String namespace, ChildAction action, Instant now) {
    String path = ApiPaths.object(action.kind().kind(), namespace, action.name());
    if (action instanceof ChildAction.Delete delete) {
      return ApiRequest.delete(
              path,
              delete.uid(),
              options -> {
                Duration grace = delete.grace();
                if (grace != null) {
                  options.put("gracePeriodSeconds", grace.toSeconds());
                }
                if (delete.version() != 0) {
                  options
                      .withObjectProperty("preconditions")
                      .put("resourceVersion", Long.toString(delete.version()));
                }
              })
          .metadataOnly();
    }
    return ApiRequest.patch(path, patchOf(action, now)).metadataOnly();
  }

  private static ArrayNode patchOf(ChildAction action, Instant now) {
    ArrayNode patch = Json.MAPPER.createArrayNode();
    if (action instanceof ChildAction.Update update) {
      test(patch, "/metadata/uid").put("value", update.uid());
      ChildAction.Update.bodyOf(update.manifest())
          .forEach(field -> add(patch, "/" + field.getKey()).set("value", field.getValue()));
      if (!update.annotated()) {
        test(patch, ANNOTATIONS).putNull("value");
        add(patch, ANNOTATIONS).putObject("value");
      }
      update
          .manifest()
          .at(ANNOTATIONS)
          .forEachEntry((name, value) -> annotate(patch, name, value.asString()));
    } else if (action instanceof ChildAction.Adopt adopt) {
      test(patch, "/metadata/uid").put("value", adopt.uid());
      test(patch, OWNERS).putNull("value");
      add(patch, OWNERS).set("value", adopt.ownerReferences());
      adopt.annotations().forEach((name, value) -> annotate(patch, name, value));
    } else if (action instanceof ChildAction.Command command) {
      test(patch, "/metadata/uid").put("value", command.uid());
      test(patch, annotationPath(Labels.WRAPPER_COMMAND)).put("value", command.last().toString());
      // A pod that we have deleted must not join an attempt, which would take it for disrupted.
      test(patch, "/metadata/deletionTimestamp").putNull("value");
      annotate(patch, Labels.WRAPPER_COMMAND, command.next().toString());
      annotate(patch, Labels.WRAPPER_COMMAND_TIME, now.truncatedTo(ChronoUnit.SECONDS).toString());
      annotate(patch, Labels.INCARNATION, command.incarnation().toString());
    } else {
      test(patch, "/metadata/uid").put("value", ((ChildAction.Stop) action).uid());
      add(patch, "/spec/activeDeadlineSeconds").put("value", ObservedPod.STOP_DEADLINE_SECONDS);
    }
    return patch;
  }

  private static void annotate(ArrayNode patch, String name, String value) {
    add(patch, annotationPath(name)).put("value", value);
  }

  private static String annotationPath(String name) {
    return JsonPointer.compile(ANNOTATIONS).appendProperty(name).toString();
  }

  private static ObjectNode test(ArrayNode patch, String path) {
    return patch.addObject().put("op", "test").put("path", path);
  }

  private static ObjectNode add(ArrayNode patch, String path) {
    return patch.addObject().put("op", "add").put("path", path);
  }
}
