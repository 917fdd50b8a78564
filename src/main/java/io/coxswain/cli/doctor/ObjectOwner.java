package io.coxswain.cli.doctor;

import io.coxswain.text.Json;
import io.coxswain.text.MessageText;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/** Finds the tool that manages an object, and so may restore or delete it. */
final class ObjectOwner {
  private ObjectOwner() {}

  /** Names the release, application or owner, from the marks that each tool leaves. */
  static Optional<String> of(JsonNode object) {
    JsonNode labels = object.at("/metadata/labels");
    JsonNode annotations = object.at("/metadata/annotations");
    JsonNode reference = object.at("/metadata/ownerReferences/0");
    return named("the Helm release", Json.text(annotations, "meta.helm.sh/release-name"))
        .or(
            () ->
                named(
                    "the Argo CD application",
                    Json.text(annotations, "argocd.argoproj.io/tracking-id").split(":", -1)[0]))
        .or(
            () ->
                named(
                    "the Flux Kustomization",
                    Json.text(labels, "kustomize.toolkit.fluxcd.io/name")))
        .or(() -> named("the application", Json.text(labels, "app.kubernetes.io/instance")))
        .or(() -> named("the " + Json.text(reference, "kind"), Json.text(reference, "name")));
  }

  private static Optional<String> named(String what, String name) {
    return name.isEmpty() ? Optional.empty() : Optional.of(what + " " + MessageText.quote(name));
  }
}
