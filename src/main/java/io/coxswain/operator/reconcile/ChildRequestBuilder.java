package io.coxswain.operator.reconcile;

import io.coxswain.kube.client.ApiPaths;
import io.coxswain.kube.client.ApiRequest;
import io.coxswain.model.observed.ObservedPod;
import io.coxswain.plan.resources.ChildAction;
import io.coxswain.text.Json;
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

  static ApiRequest of(String namespace, ChildAction action) {
    String path = ApiPaths.object(action.kind().kind(), namespace, action.name());
    if (action instanceof ChildAction.Delete delete) {
      return ApiRequest.delete(
              path,
              delete.uid(),
              options -> {
                if (delete.forced()) {
                  options.put("gracePeriodSeconds", 0);
                }
              })
          .metadataOnly();
    }
    return ApiRequest.patch(path, patchOf(action)).metadataOnly();
  }

  private static ArrayNode patchOf(ChildAction action) {
    ArrayNode patch = Json.MAPPER.createArrayNode();
    if (action instanceof ChildAction.Update update) {
      test(patch, "/metadata/uid").put("value", update.uid());
      add(patch, "/spec").set("value", update.manifest().path("spec"));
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
    } else {
      test(patch, "/metadata/uid").put("value", ((ChildAction.Stop) action).uid());
      add(patch, "/spec/activeDeadlineSeconds").put("value", ObservedPod.STOP_DEADLINE_SECONDS);
    }
    return patch;
  }

  private static void annotate(ArrayNode patch, String name, String value) {
    add(patch, JsonPointer.compile(ANNOTATIONS).appendProperty(name).toString())
        .put("value", value);
  }

  private static ObjectNode test(ArrayNode patch, String path) {
    return patch.addObject().put("op", "test").put("path", path);
  }

  private static ObjectNode add(ArrayNode patch, String path) {
    return patch.addObject().put("op", "add").put("path", path);
  }
}
