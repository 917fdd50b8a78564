package io.coxswain.cli.manifest;

import java.util.Arrays;
import org.yaml.snakeyaml.DumperOptions.ScalarStyle;
import org.yaml.snakeyaml.scanner.Scanner;
import org.yaml.snakeyaml.tokens.DocumentStartToken;
import org.yaml.snakeyaml.tokens.ScalarToken;
import org.yaml.snakeyaml.tokens.Token;
import org.yaml.snakeyaml.tokens.Token.ID;

/**
 * Inserts the {@code ---} that YAML requires between JSON objects that follow each other. jq writes
 * such streams and kubectl reads them. An instance scans one file, on one thread.
 */
final class JsonStreamScanner implements Scanner {
  private final Scanner scanner;
  private ID previous = ID.StreamStart;
  private int openMappings;

  /** kubectl takes only JSON without separators, so {@code {a: 1} {b: 2}} remains an error. */
  private boolean allKeysQuoted = true;

  JsonStreamScanner(Scanner scanner) {
    this.scanner = scanner;
  }

  @Override
  public Token peekToken() {
    Token token = scanner.peekToken();
    boolean startsNextObject =
        previous == ID.FlowMappingEnd && token.getTokenId() == ID.FlowMappingStart;
    return startsNextObject && openMappings == 0 && allKeysQuoted
        ? new DocumentStartToken(token.getStartMark(), token.getStartMark())
        : token;
  }

  @Override
  public Token getToken() {
    Token token = peekToken();
    if (token.getTokenId() == scanner.peekToken().getTokenId()) {
      scanner.getToken();
    }
    if (previous == ID.Key) {
      allKeysQuoted &=
          token instanceof ScalarToken key && key.getStyle() == ScalarStyle.DOUBLE_QUOTED;
    }
    previous = token.getTokenId();
    openMappings += previous == ID.FlowMappingStart ? 1 : previous == ID.FlowMappingEnd ? -1 : 0;
    return token;
  }

  @Override
  public boolean checkToken(ID... choices) {
    return scanner.checkToken()
        && (choices.length == 0 || Arrays.asList(choices).contains(peekToken().getTokenId()));
  }

  @Override
  public void resetDocumentIndex() {
    scanner.resetDocumentIndex();
  }
}
