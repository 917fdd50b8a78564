package io.coxswain.view;

import io.coxswain.history.FailureLogStore;
import io.coxswain.model.status.ErrorReport;
import io.coxswain.model.status.FailureLog;
import io.coxswain.model.status.FailureLog.Excerpt;
import io.coxswain.text.Json;
import io.coxswain.text.LogSanitizer;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * The saved logs of a job's failures, as far as one caller may see them.
 *
 * @param permitted whether the caller may see log text. This also covers termination messages,
 *     which can hold log text.
 * @param unavailable a sentence that says why no logs are shown, or null if they are
 */
public record FailureLogView(boolean permitted, FailureLog log, @Nullable String unavailable) {

  /**
   * Returns the view for a caller who may not see logs, with a sentence that explains the refusal.
   */
  public static FailureLogView withheld(String why) {
    return new FailureLogView(false, FailureLog.EMPTY, why);
  }

  /** Returns the view for a caller who may see logs. */
  public static FailureLogView of(FailureLogStore.Result result) {
    String why =
        switch (result.outcome()) {
          case OK -> null;
          case NO_CRD -> "No logs are kept, because " + FailureLogStore.CRD_MISSING + ".";
          case FORBIDDEN ->
              "The operator may not get " + FailureLog.KIND.resource() + " in this namespace.";
          case FAILED -> "The logs cannot be read from the API server now.";
        };
    return new FailureLogView(true, result.log(), why);
  }

  ObjectNode toJson() {
    ObjectNode view = Json.object();
    view.set("first", excerpts(log.first()));
    view.set("latest", excerpts(log.latest()));
    return view.put("unavailable", unavailable);
  }

  private static ArrayNode excerpts(List<Excerpt> excerpts) {
    ArrayNode views = Json.MAPPER.createArrayNode();
    for (Excerpt excerpt : excerpts) {
      views
          .addObject()
          .put("pod", excerpt.pod())
          .put("node", JobView.emptyToNull(excerpt.node()))
          .put("container", excerpt.container())
          .put("attempt", excerpt.attempt())
          .put("time", excerpt.time().toString())
          .put("exitCode", excerpt.exitCode())
          .set("error", error(excerpt.error()))
          .put("text", LogSanitizer.printable(excerpt.text()));
    }
    return views;
  }

  private static JsonNode error(@Nullable ErrorReport error) {
    if (error == null) {
      return Json.MAPPER.nullNode();
    }
    return Json.object()
        .put("reason", JobView.reason(error.reason()))
        .put("summary", LogSanitizer.printable(error.summary()))
        .put("message", JobView.emptyToNull(LogSanitizer.printable(error.message())))
        .put("traceback", JobView.emptyToNull(LogSanitizer.printable(error.traceback())));
  }
}
