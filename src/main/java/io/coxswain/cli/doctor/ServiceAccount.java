package io.coxswain.cli.doctor;

import io.coxswain.text.MessageText;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Names the account that an operator's pods run under. */
record ServiceAccount(String namespace, String name) {
  private static final Pattern FORM = Pattern.compile("([a-z0-9][-a-z0-9]*)/([a-z0-9][-a-z0-9.]*)");

  static ServiceAccount parse(String text) {
    Matcher parts = FORM.matcher(text);
    if (!parts.matches()) {
      throw new IllegalArgumentException(
          "--service-account: %s is not valid; write NAMESPACE/NAME"
              .formatted(MessageText.quote(text)));
    }
    return new ServiceAccount(parts.group(1), parts.group(2));
  }

  String user() {
    return "system:serviceaccount:" + namespace + ":" + name;
  }

  @Override
  public String toString() {
    return "the service account " + namespace + "/" + name;
  }
}
