package io.coxswain.model;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.Map;

/** A value for every {@link Setting}, and where each came from. Immutable. */
public final class Settings {
  public static final Settings BUILT_IN = builtIn();

  /** Who chose a value, from the weakest claim to the strongest. */
  public enum Origin {
    DEFAULT,
    CLUSTER,
    NAMESPACE,
    ANNOTATION,
    /** Recorded in the status when the job started. */
    STATUS
  }

  private record Choice(String text, Object value, Origin origin) {}

  private final Map<String, Choice> choices;

  private Settings(Map<String, Choice> choices) {
    this.choices = choices;
  }

  /** Throws {@link IllegalArgumentException} with the remedy if the text is no value. */
  public Settings with(Setting<?> setting, String text, Origin origin) {
    Map<String, Choice> changed = new HashMap<>(choices);
    changed.put(
        setting.name(), new Choice(text.strip(), setting.parser().apply(text.strip()), origin));
    return new Settings(Map.copyOf(changed));
  }

  @SuppressWarnings("unchecked") // each value came from its own setting's parser
  public <T> T get(Setting<T> setting) {
    return (T) choice(setting).value();
  }

  public String text(Setting<?> setting) {
    return choice(setting).text();
  }

  public Origin origin(Setting<?> setting) {
    return choice(setting).origin();
  }

  private Choice choice(Setting<?> setting) {
    return requireNonNull(choices.get(setting.name()));
  }

  private static Settings builtIn() {
    Settings settings = new Settings(Map.of());
    for (Setting<?> setting : Setting.ALL) {
      settings = settings.with(setting, setting.builtIn(), Origin.DEFAULT);
    }
    return settings;
  }
}
