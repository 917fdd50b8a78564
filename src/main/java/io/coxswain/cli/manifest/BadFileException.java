package io.coxswain.cli.manifest;

import io.coxswain.text.MessageText;

/** Reports a file that cannot be used, as one line that starts with the file and line number. */
public final class BadFileException extends IllegalArgumentException {
  BadFileException(String file, String message) {
    super(MessageText.oneLine(file + ": " + message));
  }

  BadFileException(String file, int line, String message) {
    this(file + ":" + line, message);
  }
}
