package io.coxswain.cli.manifest;

import io.coxswain.text.Words;

/** A file that cannot be used. The message is one line for the user, and starts with the place. */
public final class BadFileException extends IllegalArgumentException {
  BadFileException(String file, String fault) {
    super(Words.oneLine(file + ": " + fault));
  }

  BadFileException(String file, int line, String fault) {
    this(file + ":" + line, fault);
  }
}
