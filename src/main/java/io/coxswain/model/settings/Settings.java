package io.coxswain.model.settings;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.Map;

/** A value for every {@link Setting}, and where each came from. Immutable. */
public final class Settings {
  public static final Settings BUILT_IN = builtIn();

  /** Where a value came from. A later constant overrides an earlier one. */
  public enum Origin {
    DEFAULT,
    CLUSTER,
    NAMESPACE,
    ANNOTATION,
    /** Recorded in the status when the job started. */
    STATUS
  }

  private record Entry(String text, Object value, Origin origin) {}

  private final Map<String, Entry> entries;

  private Settings(Map<String, Entry> entries) {
    this.entries = entries;
  }

  /**
   * Returns a copy with one value replaced.
   *
   * @throws IllegalArgumentException if the text is not a valid value; its message says what to
   *     write instead
   */
  public Settings with(Setting<?> setting, String text, Origin origin) {
    Map<String, Entry> changed = new HashMap<>(entries);
    changed.put(
        setting.name(), new Entry(text.strip(), setting.parser().apply(text.strip()), origin));
    return new Settings(Map.copyOf(changed));
  }

  @SuppressWarnings("unchecked") // each value came from its own setting's parser
  public <T> T get(Setting<T> setting) {
    return (T) entry(setting).value();
  }

  public String text(Setting<?> setting) {
    return entry(setting).text();
  }

  public Origin origin(Setting<?> setting) {
    return entry(setting).origin();
  }

  private Entry entry(Setting<?> setting) {
    return requireNonNull(entries.get(setting.name()));
  }

  private static Settings builtIn() {
    Settings settings = new Settings(Map.of());
    for (Setting<?> setting : Setting.ALL) {
      settings = settings.with(setting, setting.builtIn(), Origin.DEFAULT);
    }
    return settings;
  }
}
