package io.coxswain.model.settings;

import io.coxswain.text.Choices;
import io.coxswain.text.Durations;
import io.coxswain.text.IntRanges;
import io.coxswain.text.LogPattern;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;

/**
 * An option that a job sets with a {@code coxswain.io/} annotation, and for which an administrator
 * can set a default.
 *
 * @param builtIn the value that applies if nobody sets one
 * @param parser for a bad value, throws an {@link IllegalArgumentException} whose message says what
 *     to write instead
 */
public record Setting<T>(String name, String builtIn, Function<String, T> parser) {
  public static final String PREFIX = "coxswain.io/";

  public static final Setting<Recovery> RECOVERY =
      new Setting<>("recovery", "auto", oneOf(Recovery.values()));
  public static final Setting<Restart> RESTART =
      new Setting<>("restart", "new-pods", oneOf(Restart.values()));

  /** Its value is empty for {@code auto}. */
  public static final Setting<Optional<Duration>> RESTART_GRACE =
      new Setting<>("restart-grace", "auto", Setting::gracePeriod);

  /** Its value is empty for {@code never}. */
  public static final Setting<OptionalInt> AVOID_NODE_AFTER =
      new Setting<>("avoid-node-after", "2", Setting::countOrNever);

  public static final Setting<Duration> FINISH_TIMEOUT =
      new Setting<>("finish-timeout", "10m", Durations::parse);
  public static final Setting<OnDisruption> ON_DISRUPTION =
      new Setting<>("on-disruption", "replace", oneOf(OnDisruption.values()));
  public static final Setting<IntRanges> RETRY_EXIT_CODES =
      new Setting<>("retry-exit-codes", "none", Setting::exitCodes);
  public static final Setting<IntRanges> FATAL_EXIT_CODES =
      new Setting<>("fatal-exit-codes", "none", Setting::exitCodes);

  public static final Setting<Optional<LogPattern>> RETRY_ON_LOG =
      new Setting<>("retry-on-log", "none", Setting::logPattern);
  public static final Setting<Optional<LogPattern>> FATAL_ON_LOG =
      new Setting<>("fatal-on-log", "none", Setting::logPattern);

  /** Its value is empty for {@code never}. */
  public static final Setting<OptionalInt> MAX_RESTARTS_WITHOUT_PROGRESS =
      new Setting<>("max-restarts-without-progress", "6", Setting::countOrNever);

  public static final Setting<ProgressFormat> PROGRESS =
      new Setting<>("progress", "none", ProgressFormat::parse);

  /** Its value is empty for {@code auto}. */
  public static final Setting<Optional<Duration>> LOST_NODE_TIMEOUT =
      new Setting<>("lost-node-timeout", "auto", Setting::durationOrAuto);

  public static final Setting<Duration> START_TIMEOUT =
      new Setting<>("start-timeout", "never", Setting::timeout);
  public static final Setting<Duration> STALL_TIMEOUT =
      new Setting<>("stall-timeout", "never", Setting::timeout);
  public static final Setting<List<String>> START_ORDER =
      new Setting<>("start-order", "none", Setting::roles);
  public static final Setting<Service> SERVICE =
      new Setting<>("service", "per-replica", oneOf(Service.values()));

  public static final List<Setting<?>> ALL =
      List.of(
          RECOVERY,
          RESTART,
          RESTART_GRACE,
          AVOID_NODE_AFTER,
          FINISH_TIMEOUT,
          ON_DISRUPTION,
          RETRY_EXIT_CODES,
          FATAL_EXIT_CODES,
          RETRY_ON_LOG,
          FATAL_ON_LOG,
          MAX_RESTARTS_WITHOUT_PROGRESS,
          PROGRESS,
          LOST_NODE_TIMEOUT,
          START_TIMEOUT,
          STALL_TIMEOUT,
          START_ORDER,
          SERVICE);

  private static final Pattern COUNT = Pattern.compile("[1-9][0-9]{0,3}");
  private static final Duration MAX_GRACE = Duration.ofDays(1);
  private static final Pattern ROLE = Pattern.compile("[a-z0-9-]+");

  public enum Recovery {
    AUTO,
    REPLICA,
    GANG
  }

  public enum Restart {
    NEW_PODS,
    IN_PLACE
  }

  public enum OnDisruption {
    REPLACE,
    FAIL
  }

  public enum Service {
    PER_REPLICA,
    SHARED
  }

  public static Optional<Setting<?>> named(String name) {
    return ALL.stream().filter(setting -> setting.name.equals(name)).findFirst();
  }

  public static List<String> names() {
    return ALL.stream().map(Setting::name).toList();
  }

  /**
   * Formats an enum constant as users write it: {@code PER_REPLICA} becomes {@code per-replica}.
   */
  public static String spell(Enum<?> choice) {
    return choice.name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  public String annotation() {
    return PREFIX + name;
  }

  private static <E extends Enum<E>> Function<String, E> oneOf(E[] choices) {
    List<String> spellings = Arrays.stream(choices).map(Setting::spell).toList();
    return text -> choices[spellings.indexOf(Choices.choose(text, spellings))];
  }

  private static IntRanges exitCodes(String text) {
    return isNone(text) ? IntRanges.NONE : IntRanges.parse(text, 1, 255);
  }

  private static Optional<LogPattern> logPattern(String text) {
    if (isNone(text)) {
      return Optional.empty();
    }
    LogPattern pattern = LogPattern.parse(text);
    if (pattern.isFoundIn("")) {
      throw new IllegalArgumentException(
          "the pattern matches an empty line; look for a stray | or write none");
    }
    return Optional.of(pattern);
  }

  private static OptionalInt countOrNever(String text) {
    if (text.equalsIgnoreCase("never")) {
      return OptionalInt.empty();
    }
    if (!COUNT.matcher(text).matches()) {
      throw new IllegalArgumentException("write a whole number from 1 to 9999, or never");
    }
    return OptionalInt.of(Integer.parseInt(text));
  }

  private static Duration timeout(String text) {
    Duration timeout = Durations.parse(text);
    if (timeout.isZero()) {
      throw new IllegalArgumentException("write at least 1s, or never to turn it off");
    }
    return timeout;
  }

  private static Optional<Duration> durationOrAuto(String text) {
    try {
      return text.equalsIgnoreCase("auto") ? Optional.empty() : Optional.of(Durations.parse(text));
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(e.getMessage() + ", or auto", e);
    }
  }

  private static Optional<Duration> gracePeriod(String text) {
    Optional<Duration> grace = durationOrAuto(text);
    if (grace.filter(given -> given.compareTo(MAX_GRACE) > 0).isPresent()) {
      throw new IllegalArgumentException("write at most 1d, or auto");
    }
    return grace;
  }

  private static List<String> roles(String text) {
    if (isNone(text)) {
      return List.of();
    }
    List<String> roles =
        Arrays.stream(text.toLowerCase(Locale.ROOT).split(",", -1)).map(String::strip).toList();
    if (!roles.stream().allMatch(ROLE.asMatchPredicate())
        || Set.copyOf(roles).size() < roles.size()) {
      throw new IllegalArgumentException(
          "name each role once, with commas between, such as PS,Worker");
    }
    return roles;
  }

  private static boolean isNone(String text) {
    return text.isEmpty() || text.equalsIgnoreCase("none");
  }
}
