package io.coxswain.e2e;

import io.coxswain.release.ProjectVersion;
import io.coxswain.release.ReleaseBuild;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** Loads the operator's image on the nodes, which cannot reach a registry. */
final class OperatorImage {
  private static boolean loaded;

  private OperatorImage() {}

  /**
   * Loads the released image, unless that has been done. It gets two names: the digest that the
   * released chart asks for, and the tag in {@code k8s}.
   */
  static synchronized void load(RealCluster cluster) throws IOException {
    if (loaded) {
      return;
    }
    ReleaseBuild release = ReleaseBuild.shared();
    String archive = release.imageArchive().toString();
    String digest = release.repository() + release.image().substring(release.image().indexOf('@'));
    String tag = "docker.io/library/coxswain:" + ProjectVersion.CURRENT;
    String base = "--base-name=" + release.repository();
    for (String node : readyNodes(cluster)) {
      cluster.onNode(node, "ctr", "images", "import", "--digests", base, archive);
      cluster.onNode(node, "ctr", "images", "tag", digest, tag);
    }
    loaded = true;
  }

  /** Loads the same image with the jar of an earlier release, whose layout was the same. */
  static void loadWith(RealCluster cluster, Path jar, String name) throws IOException {
    String archive = ReleaseBuild.shared().imageArchiveWith(jar, name).toString();
    readyNodes(cluster).forEach(node -> cluster.onNode(node, "ctr", "images", "import", archive));
  }

  private static List<String> readyNodes(RealCluster cluster) {
    String readiness = "{.status.conditions[?(@.type==\"Ready\")].status}";
    String format = "jsonpath={range .items[*]}{.metadata.name} " + readiness + "{\"\\n\"}{end}";
    return cluster
        .kubectl("get", "nodes", "-o", format)
        .lines()
        .filter(line -> line.endsWith(" True"))
        .map(line -> line.substring(0, line.indexOf(' ')))
        .toList();
  }
}
