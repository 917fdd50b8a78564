package io.coxswain.cli.doctor;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.coxswain.cli.config.ConfigKeys;
import io.coxswain.history.HistoryOptions;
import io.coxswain.history.HistoryUrl;
import io.coxswain.kube.client.ApiPaths;
import io.coxswain.model.ResourceKind;
import io.coxswain.text.Json;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

/**
 * Checks where the history is kept. It never connects to the database, which this machine may not
 * reach. It asks each replica's metrics whether that replica can write to it.
 */
record HistoryCheck(ClusterReader cluster, Installation installation) {
  private static final ResourceKind SECRET = new ResourceKind("", "v1", "Secret", "secrets");
  private static final ResourceKind CLAIM =
      new ResourceKind("", "v1", "PersistentVolumeClaim", "persistentvolumeclaims");
  private static final Pattern UP = Pattern.compile("(?m)^coxswain_history_up 1(\\.0)?$");

  void run(Consumer<Finding> findings) {
    Optional<HistoryUrl> url = installation.options().history().map(HistoryOptions::url);
    Deployment deployment = installation.deployment().orElse(null);
    JsonNode secret =
        deployment == null
            ? Json.MAPPER.missingNode()
            : deployment.secretOf(ConfigKeys.HISTORY_URL.variable());
    if (url.isEmpty() && secret.isMissingNode()) {
      findings.accept(Finding.ok("No history is kept, since history.url is not set."));
    } else if (deployment == null) {
      findings.accept(Finding.note("The history is to be kept in " + url.orElseThrow() + "."));
    } else {
      checkReplicas(deployment, secret, url, findings);
    }
  }

  /** The Secret is read last, because few users may read it and the replicas tell more. */
  private void checkReplicas(
      Deployment deployment,
      JsonNode secret,
      Optional<HistoryUrl> url,
      Consumer<Finding> findings) {
    if (secret.isMissingNode()) {
      findings.accept(check(deployment, url.orElseThrow(), false));
    }
    List<Finding> replicas =
        cluster
            .list(ApiPaths.POD, deployment.namespace(), "app.kubernetes.io/name=coxswain")
            .stream()
            .filter(
                pod ->
                    Json.text(pod.path("status"), "phase").equals("Running")
                        && !pod.path("metadata").has("deletionTimestamp"))
            .map(pod -> checkWrites(deployment.namespace(), pod))
            .toList();
    replicas.forEach(findings);
    if (!secret.isMissingNode()) {
      findings.accept(checkSecret(deployment, Json.text(secret, "name"), Json.text(secret, "key")));
    }
  }

  private Finding checkSecret(Deployment deployment, String name, String key) {
    String where = "the key %s of the Secret %s/%s".formatted(key, deployment.namespace(), name);
    JsonNode data = cluster.get(SECRET, deployment.namespace(), name).path("data");
    if (!data.has(key)) {
      return Finding.error(
          "The replicas take history.url from " + where + ", which does not exist.",
          "Create it, as docs/history.md says.");
    }
    try {
      return HistoryUrl.parse(
              new String(Base64.getDecoder().decode(Json.text(data, key)), UTF_8).strip())
          .map(url -> check(deployment, url, true))
          .orElseGet(
              () ->
                  Finding.warning(
                      "No history is kept, because " + where + " is empty.",
                      "Put the database's URL there, and restart the replicas."));
    } catch (IllegalArgumentException e) {
      return Finding.error(
          "The history.url in " + where + " is not valid.",
          "To correct it, " + e.getMessage() + ".");
    }
  }

  private Finding check(Deployment deployment, HistoryUrl url, boolean fromSecret) {
    if (url instanceof HistoryUrl.Embedded file) {
      return checkFile(deployment, file.path());
    }
    return !fromSecret
            && url instanceof HistoryUrl.Postgres postgres
            && postgres.properties().containsKey("password")
        ? Finding.warning(
            "The password of "
                + url
                + " can be read by whoever may see the "
                + deployment
                + " or its ConfigMap.",
            "Take " + ConfigKeys.HISTORY_URL.variable() + " from a Secret.")
        : Finding.ok("The history is kept in " + url + ".");
  }

  private Finding checkFile(Deployment deployment, Path file) {
    if (deployment.wantedReplicas() > 1 || !deployment.isRecreated()) {
      return Finding.error(
          "The history is kept in the file %s, which serves one replica, but the %s can have more at once."
              .formatted(file, deployment),
          "Set replicas to 1 and its strategy to Recreate, or use PostgreSQL.");
    }
    JsonNode volume = deployment.volumeOf(file);
    String claim = Json.text(volume.path("persistentVolumeClaim"), "claimName");
    if (volume.isMissingNode() || volume.has("emptyDir")) {
      return Finding.warning(
          "The file " + file + " is on no lasting volume, so the history goes with the pod.",
          "Mount a PersistentVolumeClaim there.");
    }
    if (!claim.isEmpty()
        && !Json.text(cluster.get(CLAIM, deployment.namespace(), claim).path("status"), "phase")
            .equals("Bound")) {
      return Finding.error(
          "The claim " + claim + " of the history is not bound to a volume.",
          "See why: kubectl -n %s describe pvc %s".formatted(deployment.namespace(), claim));
    }
    return Finding.ok("The history is kept in the file " + file + ".");
  }

  private Finding checkWrites(String namespace, JsonNode pod) {
    String name = ApiPaths.nameOf(pod);
    String byHand =
        "Look for coxswain_history_up in its metrics, or for Cannot write the history in its log.";
    Optional<String> metrics =
        pod.at("/spec/containers/0/ports")
            .valueStream()
            .filter(port -> Json.text(port, "name").equals("http"))
            .findFirst()
            .flatMap(
                port ->
                    cluster.text(
                        ApiPaths.object(
                                ApiPaths.POD,
                                namespace,
                                name + ":" + port.path("containerPort").asInt(0))
                            + "/proxy/metrics"));
    if (metrics.isEmpty()) {
      return Finding.unknown(
          "Cannot read the metrics of the replica " + name + " through pods/proxy.", byHand);
    }
    return UP.matcher(metrics.get()).find()
        ? Finding.ok("The replica " + name + " writes to the history.")
        : Finding.warning(
            "The replica "
                + name
                + " cannot write to the history, so finished jobs are deleted late.",
            "See why: kubectl -n %s logs %s | grep history".formatted(namespace, name));
  }
}
