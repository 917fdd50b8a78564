package io.coxswain.cli.status;

import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Turns the views of {@code JobView} into what is printed. */
public interface StatusPrinter {
  List<String> list(List<ObjectNode> summaries);

  List<String> story(JsonNode detail);

  /** What a watch of many jobs prints for those that are new or changed, and those that went. */
  List<String> changes(List<ObjectNode> changed, List<ObjectNode> deleted);

  /** What a watch of one job prints. */
  List<String> update(JsonNode detail, boolean deleted);
}
