package io.coxswain.cli.check;

import io.coxswain.cli.manifest.Manifest;
import io.coxswain.model.Job;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * An object, with all that was found in it, by line.
 *
 * @param job as the operator would read it, if it is a job without errors
 */
public record CheckResult(Manifest manifest, List<Finding> findings, Optional<Job> job) {
  public CheckResult {
    findings = findings.stream().sorted(Comparator.comparingInt(Finding::line)).toList();
  }

  public boolean hasErrors() {
    return findings.stream().anyMatch(Finding::isError);
  }
}
