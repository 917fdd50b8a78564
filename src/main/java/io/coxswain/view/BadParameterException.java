package io.coxswain.view;

import io.coxswain.text.Words;

/** A caller's mistake. The message names the parameter, its value and the remedy. */
public final class BadParameterException extends IllegalArgumentException {
  public BadParameterException(String parameter, String value, String remedy) {
    super("%s cannot be %s: %s".formatted(parameter, Words.quote(value), remedy));
  }
}
