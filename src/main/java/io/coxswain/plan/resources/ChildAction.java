package io.coxswain.plan.resources;

import io.coxswain.model.ChildKind;
import io.coxswain.model.observed.ChildResource;
import io.coxswain.model.observed.PodIncarnation;
import io.coxswain.model.observed.WrapperCommand;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A write to one of a job's children. */
public sealed interface ChildAction {

  ChildKind kind();

  String name();

  /**
   * Creates a child. The manifest is built on demand, so that a wide job's pods are not all in
   * memory at once.
   */
  record Create(ChildKind kind, String name, Supplier<ObjectNode> manifest)
      implements ChildAction {}

  /**
   * Gives a dependent resource the body of a manifest, and adds the manifest's annotations to it.
   *
   * @param annotated the object has annotations already
   * @param lastDigest that of the body that it replaces. If a late write undoes an update, the same
   *     update then counts as a new one, and is sent again
   */
  record Update(
      ChildKind kind,
      String name,
      String uid,
      boolean annotated,
      String lastDigest,
      ObjectNode manifest)
      implements ChildAction {
    private static final List<String> NOT_IN_BODY = List.of("apiVersion", "kind", "metadata");

    /** The fields of a manifest that an update replaces, such as {@code spec} or {@code data}. */
    public static Stream<Map.Entry<String, JsonNode>> bodyOf(ObjectNode manifest) {
      return manifest.propertyStream().filter(field -> !NOT_IN_BODY.contains(field.getKey()));
    }
  }

  /** Makes the job the owner of an object that has none, and gives it these annotations. */
  record Adopt(
      ChildKind kind,
      String name,
      String uid,
      JsonNode ownerReferences,
      Map<String, String> annotations)
      implements ChildAction {}

  /** Has the kubelet stop a pod's containers. The pod stays, and so do its logs. */
  record Stop(String name, String uid) implements ChildAction {
    @Override
    public ChildKind kind() {
      return ChildKind.POD;
    }
  }

  /**
   * Gives a pod's wrappers their next command, unless they have had another meanwhile. So a request
   * that lands late changes nothing.
   *
   * @param incarnation the pod's from then on
   */
  record Command(
      String name, String uid, WrapperCommand last, WrapperCommand next, PodIncarnation incarnation)
      implements ChildAction {
    @Override
    public ChildKind kind() {
      return ChildKind.POD;
    }
  }

  /**
   * Deletes a child.
   *
   * @param grace null for a pod's own grace period. Zero forces the delete, which then does not
   *     wait for the kubelet to confirm that the pod has stopped
   * @param version the resourceVersion that the child must still have, or 0 for any
   */
  record Delete(ChildKind kind, String name, String uid, @Nullable Duration grace, long version)
      implements ChildAction {
    static Delete of(ChildResource child) {
      return new Delete(child.kind(), child.name(), child.uid(), null, 0);
    }

    public boolean forced() {
      return Duration.ZERO.equals(grace);
    }
  }
}
