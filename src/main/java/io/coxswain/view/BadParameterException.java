package io.coxswain.view;

import io.coxswain.text.MessageText;

/** Reports a bad parameter in a request. The message names it, its value and how to correct it. */
public final class BadParameterException extends IllegalArgumentException {
  public BadParameterException(String parameter, String value, String remedy) {
    super("%s cannot be %s: %s".formatted(parameter, MessageText.quote(value), remedy));
  }
}
