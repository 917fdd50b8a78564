package io.coxswain.framework;

import static java.util.stream.Collectors.joining;

import io.coxswain.job.JobId;
import io.coxswain.job.Json;
import io.coxswain.job.Notice;
import io.coxswain.job.Problem;
import io.coxswain.job.Replica;
import io.coxswain.job.Setting;
import io.coxswain.job.Settings;
import io.coxswain.job.Status;
import io.coxswain.job.Words;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/** A job as it is being read: its manifest, its surroundings, and what is wrong with it so far. */
public final class Submission {
  /** A manifest can hold thousands of mistakes, and each message is kept with the job. */
  static final int MOST_MESSAGES = 100;

  private final JobId id;
  private final Optional<Problem> pastLimit;
  private JsonNode spec;
  private final Status status;
  private final Defaults defaults;
  private final Settings settings;
  private final List<Problem> problems = new ArrayList<>();
  private final List<Notice> warnings = new ArrayList<>();

  Submission(JobId id, JsonNode manifest, Status status, Defaults defaults) {
    this.id = id;
    JsonNode written = manifest.path("spec");
    this.pastLimit = SpecLimits.check(written);
    this.spec = pastLimit.isPresent() ? SpecLimits.outline(written) : written;
    this.status = status;
    this.defaults = defaults;
    this.settings =
        Annotations.read(
            manifest.path("metadata").path("annotations"),
            defaults.settingsOf(id.namespace()),
            status,
            problems,
            warnings);
  }

  /** A job's wiring keeps its submission, which must not keep the manifest's tree in memory. */
  void releaseManifest() {
    spec = Json.MAPPER.missingNode();
    problems.subList(Math.min(problems.size(), MOST_MESSAGES), problems.size()).clear();
    warnings.subList(Math.min(warnings.size(), MOST_MESSAGES), warnings.size()).clear();
  }

  JobId id() {
    return id;
  }

  /** After a bad edit, a role is still judged at the size that it runs at. */
  int presentSize(String role) {
    return Math.max(1, status.ledger().attempt().launched().of(role).end());
  }

  Status status() {
    return status;
  }

  Defaults defaults() {
    return defaults;
  }

  Settings settings() {
    return settings;
  }

  <T> T spec(Class<T> model) {
    try {
      return Json.read(spec, model);
    } catch (JacksonException e) {
      String field =
          e.getPath().stream()
              .map(
                  step ->
                      step.getIndex() < 0
                          ? "." + step.getPropertyName()
                          : "[" + step.getIndex() + "]")
              .collect(joining("", "spec", ""));
      refuse(
          field,
          "the value has the wrong type or is out of range",
          "see kubectl explain " + id.kind().singular() + ".spec");
      return Json.read(Json.object(), model);
    }
  }

  /** The shortest name by which a replica's peers reach it. */
  String host(Replica replica) {
    return sharesService() ? qualifiedHost(replica) : id.nameOf(replica);
  }

  String qualifiedHost(Replica replica) {
    String subdomain = sharesService() ? "." + id.name() : "";
    String domain = defaults.clusterDomain().isEmpty() ? "" : "." + defaults.clusterDomain();
    return id.nameOf(replica) + subdomain + "." + id.namespace() + ".svc" + domain;
  }

  /** The choice that a field names, or the fallback if it is not set or names none. */
  <T> T choose(String field, String text, Collection<T> choices, T fallback) {
    Optional<T> choice = Words.match(text, choices);
    if (choice.isEmpty() && !text.isEmpty()) {
      refuse(field, Words.quote(text) + " is not known", "use " + Words.anyOf(choices));
    }
    return choice.orElse(fallback);
  }

  /** A field's number, or null if it is not set or too small. */
  <N extends Number> @Nullable N atLeast(int least, String field, @Nullable N value) {
    if (value != null && value.longValue() < least) {
      refuse(field, value + " is too small", "use " + least + " or more");
      return null;
    }
    return value;
  }

  void refuse(String field, String fault, String remedy) {
    problems.add(new Problem(field, fault, remedy));
  }

  void warn(String reason, String message) {
    warnings.add(Notice.warning(reason, message));
  }

  /** The status keeps only the first few warnings. */
  void warnFirst(Notice warning) {
    warnings.add(0, warning);
  }

  /** Of a spec that is past a limit only an outline is read, whose faults are not the user's. */
  List<Problem> problems() {
    return pastLimit.map(List::of).orElseGet(() -> List.copyOf(problems));
  }

  /** How often the job has been refused so far. */
  int refusals() {
    return problems.size();
  }

  List<Notice> warnings() {
    return List.copyOf(warnings);
  }

  private boolean sharesService() {
    return settings.get(Setting.SERVICE) == Setting.Service.SHARED;
  }
}
