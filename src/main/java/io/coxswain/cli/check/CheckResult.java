package io.coxswain.cli.check;

import io.coxswain.cli.manifest.Manifest;
import io.coxswain.model.Job;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * The findings for one object, sorted by line.
 *
 * @param job the job as the operator would read it, or empty if the object has errors or is not a
 *     job
 */
public record CheckResult(Manifest manifest, List<Finding> findings, Optional<Job> job) {
  public CheckResult {
    findings = findings.stream().sorted(Comparator.comparingInt(Finding::line)).toList();
  }

  public boolean hasErrors() {
    return findings.stream().anyMatch(Finding::isError);
  }
}
