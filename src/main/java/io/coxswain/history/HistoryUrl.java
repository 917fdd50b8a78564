package io.coxswain.history;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import java.net.URLDecoder;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Where the history is kept. No message and no {@code toString} shows a password. */
public sealed interface HistoryUrl {

  /** An SQLite database. */
  record Embedded(Path path) implements HistoryUrl {
    @Override
    public String toString() {
      return path.toString();
    }
  }

  /**
   * A PostgreSQL database.
   *
   * @param address the hosts and the database, as in {@code db:5432/coxswain}
   * @param properties the user, the password and the URL's parameters, for the driver
   */
  record Postgres(String address, Map<String, String> properties) implements HistoryUrl {
    private static final String HOST = "(?:[-\\w.]+|\\[[\\p{XDigit}:.]+])(?::\\d{1,5})?";
    private static final Pattern FORM =
        Pattern.compile(
            "(?i:(?:jdbc:)?postgres(?:ql)?)://(?:(?<user>[^:/?]*)(?::(?<password>[^/?]*))?@)?"
                + ("(?<hosts>" + HOST + "(?:," + HOST + "){0,15})")
                + "(?:/(?<database>[-\\w.%$]*))?(?:\\?(?<query>\\w+=[^&]*(?:&\\w+=[^&]*){0,63}))?");

    private static Postgres parse(String text) {
      Matcher parts = FORM.matcher(text);
      if (!parts.matches()) {
        throw malformed();
      }
      Map<String, String> properties = new HashMap<>();
      for (String name : List.of("user", "password")) {
        Optional.ofNullable(parts.group(name))
            .ifPresent(value -> properties.put(name, decode(value)));
      }
      if (parts.group("query") != null) {
        for (String parameter : parts.group("query").split("&", -1)) {
          String[] nameAndValue = parameter.split("=", 2);
          properties.put(nameAndValue[0], decode(nameAndValue[1]));
        }
      }
      return new Postgres(
          parts.group("hosts") + "/" + requireNonNullElse(parts.group("database"), ""),
          Map.copyOf(properties));
    }

    /** As in libpq, a plus sign stands for itself. */
    private static String decode(String text) {
      try {
        return URLDecoder.decode(text.replace("+", "%2B"), UTF_8);
      } catch (IllegalArgumentException e) {
        // The decoder's message quotes the text, which may be the password.
        throw malformed();
      }
    }

    @Override
    public String toString() {
      return "postgresql://" + address;
    }
  }

  /** Reads the value of {@code history.url}. The exception's message never quotes it. */
  static Optional<HistoryUrl> parse(String text) {
    if (text.isEmpty() || text.equalsIgnoreCase("off")) {
      return Optional.empty();
    }
    if (text.matches("(?is)(jdbc:)?postgres(ql)?:.*")) {
      return Optional.of(Postgres.parse(text));
    }
    // Taken for a file's name, a mistyped address would be created and logged with its password.
    if (text.matches("(?is).*(://|:.*@|password\\s*=|\\p{Cntrl}).*|(jdbc|sqlite|file):.*")) {
      throw malformed();
    }
    if (text.startsWith("~")) {
      throw new IllegalArgumentException(
          "write the home directory in full, since no shell expands ~ here");
    }
    return Optional.of(new Embedded(Path.of(text).toAbsolutePath()));
  }

  private static IllegalArgumentException malformed() {
    return new IllegalArgumentException(
        "write the path of a file, or postgresql://USER:PASSWORD@HOST:PORT/DATABASE with any /, ?"
            + " and % in the password written as %2F, %3F and %25");
  }
}
