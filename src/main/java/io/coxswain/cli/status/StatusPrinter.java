package io.coxswain.cli.status;

import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Formats the JSON of {@code JobView} as lines of output. */
interface StatusPrinter {
  List<String> list(List<ObjectNode> summaries);

  List<String> details(JsonNode detail);

  /**
   * Formats one step of a watch on a list: the jobs that are new or changed, and those that were
   * deleted.
   */
  List<String> changes(List<ObjectNode> changed, List<ObjectNode> deleted);

  /** Formats one step of a watch on a single job. */
  List<String> update(JsonNode detail, boolean deleted);
}
