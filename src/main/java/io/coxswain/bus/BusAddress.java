package io.coxswain.bus;

import io.coxswain.view.JobQuery;
import io.coxswain.view.JobView;
import io.coxswain.view.history.HistoryParameters;
import io.vertx.core.eventbus.ReplyException;
import io.vertx.core.eventbus.ReplyFailure;
import java.util.List;
import java.util.Locale;

/**
 * Lists the addresses of the public event bus, and the fields of their messages. A released address
 * or field is never removed, renamed or given another meaning. Replies have the same JSON as the
 * HTTP API: see {@link JobView}.
 */
public enum BusAddress {
  EVENTS(
      "coxswain.v1.events",
      List.of(
          "version",
          "type",
          "kind",
          "namespace",
          "name",
          "uid",
          "resourceVersion",
          "reason",
          "cause",
          "job")),
  GET("coxswain.v1.jobs.get", List.of("kind", "namespace", "name")),
  LIST("coxswain.v1.jobs.list", JobQuery.PARAMETERS),
  WAIT("coxswain.v1.jobs.wait", List.of("kind", "namespace", "name", "uid", "timeoutSeconds")),
  OUTCOMES("coxswain.v1.jobs.outcomes", HistoryParameters.OF_OUTCOMES);

  public static final List<BusAddress> REQUESTS = List.of(GET, LIST, WAIT, OUTCOMES);

  /** The values of an event's {@code type}. More may be added. */
  public enum EventType {
    CREATED,
    RUNNING,
    RESTARTING,
    SCALED,
    SUSPENDED,
    SUCCEEDED,
    FAILED,
    DELETED;

    public String text() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /** The failure codes of a request. They have the same meanings as HTTP status codes. */
  public enum Failure {
    MALFORMED(400),
    NO_SUCH_JOB(404),
    NO_HISTORY(404),
    TIMED_OUT(408),
    DELETED(410),
    CURSOR_EXPIRED(410),
    TOO_LARGE(413),
    INTERNAL(500),
    UNAVAILABLE(503);

    private final int code;

    Failure(int code) {
      this.code = code;
    }

    public int code() {
      return code;
    }

    public ReplyException because(String message) {
      return new ReplyException(ReplyFailure.RECIPIENT_FAILURE, code, message);
    }
  }

  private final String address;

  @SuppressWarnings("ImmutableEnumChecker") // an unmodifiable list
  private final List<String> fields;

  BusAddress(String address, List<String> fields) {
    this.address = address;
    this.fields = fields;
  }

  public String address() {
    return address;
  }

  /** Returns the fields that an event always has, or that a request may have. */
  public List<String> fields() {
    return fields;
  }
}
