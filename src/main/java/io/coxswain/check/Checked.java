package io.coxswain.check;

import io.coxswain.job.Job;
import io.coxswain.manifest.Manifest;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * An object, with all that was found in it, by line.
 *
 * @param job as the operator would read it, if it is a job without errors
 */
public record Checked(Manifest manifest, List<Finding> findings, Optional<Job> job) {
  public Checked {
    findings = findings.stream().sorted(Comparator.comparingInt(Finding::line)).toList();
  }

  public boolean hasErrors() {
    return findings.stream().anyMatch(Finding::isError);
  }
}
