package io.coxswain.framework;

import static java.util.stream.Collectors.joining;

import io.coxswain.model.JobId;
import io.coxswain.model.Replica;
import io.coxswain.model.ResourceKind;
import io.coxswain.model.SpecProblem;
import io.coxswain.model.SpecWarning;
import io.coxswain.model.observed.ObjectReference;
import io.coxswain.model.settings.Setting;
import io.coxswain.model.settings.Settings;
import io.coxswain.model.status.JobStatus;
import io.coxswain.text.Choices;
import io.coxswain.text.IntRanges;
import io.coxswain.text.Json;
import io.coxswain.text.MessageText;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Everything that a {@link Framework} may use while it reads one job, and the place where it
 * reports what is wrong.
 *
 * <p>Reading does no I/O, so every input arrives through the constructor and is offered by an
 * accessor. Anything else that a kind needs from the cluster must be handed in the same way.
 *
 * <p>Only the thread that calls {@link JobReader#read} changes it. A workload's peer configurer
 * keeps it afterwards, and only reads from it.
 */
public final class JobReadContext {
  /**
   * Caps the problems and the warnings. A manifest can hold thousands of mistakes, and each message
   * stays in memory with the job.
   */
  static final int MAX_MESSAGES = 100;

  private final JobId id;
  private final Optional<SpecProblem> exceededLimit;
  private JsonNode spec;
  private JsonNode annotations;
  private @Nullable ObjectReference awaited;
  private final JobStatus status;
  private final JobDefaults defaults;
  private final Settings settings;
  private final List<SpecProblem> problems = new ArrayList<>();
  private final List<SpecWarning> warnings = new ArrayList<>();

  JobReadContext(Framework framework, JsonNode manifest, JobDefaults defaults) {
    JsonNode metadata = manifest.path("metadata");
    this.id =
        new JobId(
            framework.kind(),
            Json.text(metadata, "namespace"),
            Json.text(metadata, "name"),
            Json.text(metadata, "uid"));
    this.defaults = defaults;
    this.annotations = metadata.path("annotations");

    JsonNode written = manifest.path("spec");
    this.exceededLimit = SpecSizeLimits.check(written);
    this.spec = exceededLimit.isPresent() ? SpecSizeLimits.scalarsOnly(written) : written;

    StatusReader.Result stored =
        StatusReader.read(framework.statusFormat().read(manifest.path("status")));
    this.status = stored.status();
    // This warning goes first, because the status keeps only the first few.
    stored.warning().ifPresent(warnings::add);

    this.settings =
        AnnotationReader.read(
            annotations, defaults.settingsOf(id.namespace()), status, problems, warnings);
  }

  /**
   * Drops the manifest and the excess messages. The peer configurer keeps this context for as long
   * as the job exists, and must not keep the manifest's JSON tree in memory with it.
   */
  void releaseManifest() {
    spec = annotations = Json.MAPPER.missingNode();
    problems.subList(Math.min(problems.size(), MAX_MESSAGES), problems.size()).clear();
    warnings.subList(Math.min(warnings.size(), MAX_MESSAGES), warnings.size()).clear();
  }

  public JobId id() {
    return id;
  }

  /**
   * The size that a role runs at now, and at least 1. It stands in for an invalid number of
   * replicas, so that a bad edit does not resize a running job.
   */
  public int currentSize(String role) {
    return Math.max(1, status.recovery().attempt().launched().of(role).end());
  }

  public JobStatus status() {
    return status;
  }

  public JobDefaults defaults() {
    return defaults;
  }

  public Settings settings() {
    return settings;
  }

  /**
   * Reads {@code spec} into a record. If a field has the wrong type, the job is refused and the
   * record is empty.
   */
  public <T> T spec(Class<T> model) {
    return read(spec, model, "", id.kind());
  }

  /** Reads the {@code spec} of an object that the job refers to, in the same way. */
  public <T> T spec(ObjectReference object, JsonNode objectSpec, Class<T> model) {
    return read(objectSpec, model, object + ": ", object.kind());
  }

  /** What {@code fatal-exit-codes} means for a role that retries every other exit code. */
  public IntRanges fatalExitCodes() {
    IntRanges fatal = settings.get(Setting.FATAL_EXIT_CODES);
    if (settings
            .origin(Setting.RETRY_EXIT_CODES)
            .compareTo(settings.origin(Setting.FATAL_EXIT_CODES))
        > 0) {
      for (int code : settings.get(Setting.RETRY_EXIT_CODES).stream().toArray()) {
        fatal = fatal.with(code, false);
      }
    }
    return fatal;
  }

  /** One of the job's annotations, or empty. */
  public String annotation(String name) {
    return Json.text(annotations, name);
  }

  /**
   * The {@code spec} of the object that the job refers to, as it was when the operator first read
   * it. Until then this is empty, the job waits, and its workload must have no roles. A job can
   * refer to one object.
   */
  public Optional<ObjectNode> snapshotOf(ObjectReference object) {
    ObjectNode snapshot = parseObject(status.recovery().snapshot());
    if (snapshot == null) {
      awaited = object;
      return Optional.empty();
    }
    Optional<SpecProblem> tooLarge = SpecSizeLimits.check(snapshot);
    tooLarge.ifPresent(each -> refuse(object + ": " + each.field(), each.message(), each.remedy()));
    return tooLarge.isPresent() ? Optional.empty() : Optional.of(snapshot);
  }

  @Nullable ObjectReference awaited() {
    return awaited;
  }

  /** Another program may have overwritten the status. The object is then read again. */
  private static @Nullable ObjectNode parseObject(String json) {
    try {
      return Json.parse(json) instanceof ObjectNode object ? object : null;
    } catch (JacksonException e) {
      return null;
    }
  }

  private <T> T read(JsonNode json, Class<T> model, String prefix, ResourceKind kind) {
    try {
      return Json.read(json, model);
    } catch (JacksonException e) {
      String field =
          e.getPath().stream()
              .map(
                  step ->
                      step.getIndex() < 0
                          ? "." + step.getPropertyName()
                          : "[" + step.getIndex() + "]")
              .collect(joining("", prefix + "spec", ""));
      refuse(
          field,
          "the value has the wrong type or is out of range",
          "see kubectl explain " + kind.singular() + ".spec");
      return Json.read(Json.object(), model);
    }
  }

  /** The shortest name by which a replica's peers reach it. */
  public String host(Replica replica) {
    return sharesService() ? qualifiedHost(replica) : id.nameOf(replica);
  }

  /** A replica's name with its namespace, {@code .svc} and the cluster domain. */
  public String qualifiedHost(Replica replica) {
    String subdomain = sharesService() ? "." + id.name() : "";
    String domain = defaults.clusterDomain().isEmpty() ? "" : "." + defaults.clusterDomain();
    return id.nameOf(replica) + subdomain + "." + id.namespace() + ".svc" + domain;
  }

  /**
   * Returns the choice that a field names, or the fallback if the field is not set. An unknown
   * value refuses the job and also gives the fallback.
   */
  public <T> T choose(String field, String text, Collection<T> choices, T fallback) {
    Optional<T> choice = Choices.match(text, choices);
    if (choice.isEmpty() && !text.isEmpty()) {
      refuse(field, MessageText.quote(text) + " is not known", "use " + Choices.anyOf(choices));
    }
    return choice.orElse(fallback);
  }

  /**
   * Returns a field's number, or null if it is not set. A number that is too small refuses the job
   * and also gives null.
   */
  public <N extends Number> @Nullable N atLeast(int min, String field, @Nullable N value) {
    if (value != null && value.longValue() < min) {
      refuse(field, value + " is too small", "use " + min + " or more");
      return null;
    }
    return value;
  }

  /** Makes the job invalid. Reading continues, so that the user sees all problems at once. */
  public void refuse(String field, String message, String remedy) {
    problems.add(new SpecProblem(field, message, remedy));
  }

  /** Reports a mistake that does not stop the job. */
  public void warn(String reason, String message) {
    warnings.add(new SpecWarning(reason, message));
  }

  /** Reports such a mistake in the annotation of a setting. */
  void warn(Setting<?> setting, String reason, String message) {
    warnings.add(new SpecWarning(setting.annotation(), reason, message));
  }

  /**
   * For an oversized spec this is only the exceeded limit. Just a part of such a spec is read, so
   * any other problem might not be the user's mistake.
   */
  List<SpecProblem> problems() {
    return exceededLimit.map(List::of).orElseGet(() -> List.copyOf(problems));
  }

  /** How many problems have been reported so far. */
  public int problemCount() {
    return problems.size();
  }

  List<SpecWarning> warnings() {
    return List.copyOf(warnings);
  }

  private boolean sharesService() {
    return settings.get(Setting.SERVICE) == Setting.Service.SHARED;
  }
}
