package io.coxswain.cli;

import picocli.CommandLine;
import picocli.CommandLine.Command;

/** The entry point. */
@Command(name = "coxswain", mixinStandardHelpOptions = true)
public final class Coxswain {
  private Coxswain() {}

  public static void main(String[] args) {
    System.exit(new CommandLine(new Coxswain()).execute(args));
  }
}
