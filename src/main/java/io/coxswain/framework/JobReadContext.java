package io.coxswain.framework;

import static java.util.stream.Collectors.joining;

import io.coxswain.model.JobId;
import io.coxswain.model.KubernetesEvent;
import io.coxswain.model.Replica;
import io.coxswain.model.Setting;
import io.coxswain.model.Settings;
import io.coxswain.model.SpecProblem;
import io.coxswain.model.status.JobStatus;
import io.coxswain.text.Json;
import io.coxswain.text.Words;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/** A job as it is being read: its manifest, its surroundings, and what is wrong with it so far. */
public final class JobReadContext {
  /** A manifest can hold thousands of mistakes, and each message is kept with the job. */
  static final int MOST_MESSAGES = 100;

  private final JobId id;
  private final Optional<SpecProblem> pastLimit;
  private JsonNode spec;
  private final JobStatus status;
  private final JobDefaults defaults;
  private final Settings settings;
  private final List<SpecProblem> problems = new ArrayList<>();
  private final List<KubernetesEvent> warnings = new ArrayList<>();

  JobReadContext(JobId id, JsonNode manifest, JobStatus status, JobDefaults defaults) {
    this.id = id;
    JsonNode written = manifest.path("spec");
    this.pastLimit = SpecSizeLimits.check(written);
    this.spec = pastLimit.isPresent() ? SpecSizeLimits.outline(written) : written;
    this.status = status;
    this.defaults = defaults;
    this.settings =
        AnnotationReader.read(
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

  public JobId id() {
    return id;
  }

  /** After a bad edit, a role is still judged at the size that it runs at. */
  public int presentSize(String role) {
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

  public <T> T spec(Class<T> model) {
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
  public String host(Replica replica) {
    return sharesService() ? qualifiedHost(replica) : id.nameOf(replica);
  }

  public String qualifiedHost(Replica replica) {
    String subdomain = sharesService() ? "." + id.name() : "";
    String domain = defaults.clusterDomain().isEmpty() ? "" : "." + defaults.clusterDomain();
    return id.nameOf(replica) + subdomain + "." + id.namespace() + ".svc" + domain;
  }

  /** The choice that a field names, or the fallback if it is not set or names none. */
  public <T> T choose(String field, String text, Collection<T> choices, T fallback) {
    Optional<T> choice = Words.match(text, choices);
    if (choice.isEmpty() && !text.isEmpty()) {
      refuse(field, Words.quote(text) + " is not known", "use " + Words.anyOf(choices));
    }
    return choice.orElse(fallback);
  }

  /** A field's number, or null if it is not set or too small. */
  public <N extends Number> @Nullable N atLeast(int least, String field, @Nullable N value) {
    if (value != null && value.longValue() < least) {
      refuse(field, value + " is too small", "use " + least + " or more");
      return null;
    }
    return value;
  }

  public void refuse(String field, String fault, String remedy) {
    problems.add(new SpecProblem(field, fault, remedy));
  }

  public void warn(String reason, String message) {
    warnings.add(KubernetesEvent.warning(reason, message));
  }

  /** The status keeps only the first few warnings. */
  void warnFirst(KubernetesEvent warning) {
    warnings.add(0, warning);
  }

  /** Of a spec that is past a limit only an outline is read, whose faults are not the user's. */
  List<SpecProblem> problems() {
    return pastLimit.map(List::of).orElseGet(() -> List.copyOf(problems));
  }

  /** How often the job has been refused so far. */
  public int refusals() {
    return problems.size();
  }

  List<KubernetesEvent> warnings() {
    return List.copyOf(warnings);
  }

  private boolean sharesService() {
    return settings.get(Setting.SERVICE) == Setting.Service.SHARED;
  }
}
