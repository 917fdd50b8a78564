package io.coxswain.local.node;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** One entry of a container's environment, before references to other entries are expanded. */
record EnvVariable(String name, String value, Origin origin) {
  private static final Pattern REFERENCE = Pattern.compile("\\$\\$|\\$\\(([^)]*)\\)");

  enum Origin {
    /** Written in the specification, where {@code $(NAME)} refers to an earlier entry. */
    LITERAL,
    /** The pod's own address or name. */
    OWN_HOST,
    /** Any other field, a ConfigMap or a Secret. */
    LOOKED_UP
  }

  EnvVariable withValue(String newValue) {
    return new EnvVariable(name, newValue, origin);
  }

  /** The final environment. Of two entries with one name, the later wins. */
  static Map<String, String> resolve(List<EnvVariable> variables) {
    Map<String, String> resolved = new LinkedHashMap<>();
    for (EnvVariable variable : variables) {
      boolean literal = variable.origin == Origin.LITERAL;
      resolved.put(variable.name, literal ? expand(variable.value, resolved) : variable.value);
    }
    return resolved;
  }

  /** Expands as Kubernetes does: {@code $$} is a dollar sign, and an unknown name stays. */
  static String expand(String text, Map<String, String> variables) {
    return REFERENCE
        .matcher(text)
        .replaceAll(
            match ->
                Matcher.quoteReplacement(
                    match.group(1) == null
                        ? "$"
                        : variables.getOrDefault(match.group(1), match.group())));
  }
}
