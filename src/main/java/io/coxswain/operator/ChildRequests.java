package io.coxswain.operator;

import io.coxswain.job.Json;
import io.coxswain.job.Pod;
import io.coxswain.kube.Request;
import io.coxswain.kube.Resources;
import io.coxswain.plan.Action;
import tools.jackson.core.JsonPointer;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * The request for each change to a child that exists. Each fails if the name has passed to another
 * object.
 */
final class ChildRequests {
  private static final String ANNOTATIONS = "/metadata/annotations";
  private static final String OWNERS = "/metadata/ownerReferences";

  private ChildRequests() {}

  static Request of(String namespace, Action action) {
    String path = Resources.object(action.kind().kind(), namespace, action.name());
    if (action instanceof Action.Delete delete) {
      return Request.delete(
              path,
              delete.uid(),
              options -> {
                if (delete.forced()) {
                  options.put("gracePeriodSeconds", 0);
                }
              })
          .metadataOnly();
    }
    return Request.patch(path, patchOf(action)).metadataOnly();
  }

  private static ArrayNode patchOf(Action action) {
    ArrayNode patch = Json.MAPPER.createArrayNode();
    if (action instanceof Action.Update update) {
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
    } else if (action instanceof Action.Adopt adopt) {
      test(patch, "/metadata/uid").put("value", adopt.uid());
      test(patch, OWNERS).putNull("value");
      add(patch, OWNERS).set("value", adopt.ownerReferences());
      adopt.annotations().forEach((name, value) -> annotate(patch, name, value));
    } else {
      test(patch, "/metadata/uid").put("value", ((Action.Stop) action).uid());
      add(patch, "/spec/activeDeadlineSeconds").put("value", Pod.STOP_DEADLINE_SECONDS);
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
