package io.coxswain.cli.check;

import io.coxswain.cli.config.ConfigKeys;
import io.coxswain.cli.config.ConfigOptions;
import io.coxswain.cli.config.Configuration;
import io.coxswain.cli.manifest.BadFileException;
import io.coxswain.cli.manifest.Manifest;
import io.coxswain.cli.manifest.ManifestReader;
import io.coxswain.cli.manifest.TextFile;
import io.coxswain.model.Job;
import io.coxswain.text.MessageText;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/**
 * The {@code check} command, which validates manifests without a cluster. It runs on the main
 * thread.
 */
@Command(
    name = "check",
    header = "Checks manifests, with no cluster.",
    description =
        "Applies the API server's rules for jobs and the operator's own, and gives the file, line,"
            + " field and remedy of each fault. Takes the operator's configuration, which sets the"
            + " jobs' defaults.",
    exitCodeListHeading = "%nExit codes:%n",
    exitCodeList = {
      "0:No errors",
      "1:A file has an error, or a warning under --strict",
      "2:The command line or the configuration is wrong"
    })
public final class CheckCommand implements Callable<Integer> {
  @Spec CommandSpec spec;

  @Parameters(
      paramLabel = "FILE",
      arity = "1..*",
      description = "YAML or JSON, or - for standard input.")
  List<Path> files = new ArrayList<>();

  @Option(
      names = "--render",
      description =
          "Print the pods, Services and volumes that each job would get. Findings go to standard"
              + " error.")
  boolean render;

  @Option(names = "--strict", description = "Fail on warnings too.")
  boolean strict;

  @Mixin ConfigOptions options;

  private int objects;
  private int errors;
  private int warnings;

  @Override
  public Integer call() {
    Configuration config = options.load();
    String namespace = config.get(ConfigKeys.NAMESPACE);
    ManifestChecker checker =
        new ManifestChecker(config.defaults(), namespace.isEmpty() ? "default" : namespace);
    // All files are read first, since a job may refer to an object in a later one.
    List<Runnable> reports = new ArrayList<>();
    for (Path file : files) {
      try {
        List<Manifest> manifests = ManifestReader.read(TextFile.readArgument(file));
        checker.declare(manifests);
        reports.add(() -> checker.check(manifests).forEachOrdered(this::report));
      } catch (BadFileException e) {
        errors++;
        reports.add(() -> findingsWriter().println(e.getMessage()));
      }
    }
    reports.forEach(Runnable::run);
    findingsWriter()
        .printf(
            "Checked %s: %s, %s%n",
            MessageText.count(objects, "object"),
            MessageText.count(errors, "error"),
            MessageText.count(warnings, "warning"));
    spec.commandLine().getOut().flush();
    return errors > 0 || (strict && warnings > 0) ? ExitCode.SOFTWARE : ExitCode.OK;
  }

  private void report(CheckResult result) {
    objects++;
    List<Finding> findings = new ArrayList<>(result.findings());
    result.job().flatMap(job -> FinishedStatusCheck.of(result.manifest())).ifPresent(findings::add);
    for (Finding finding : findings) {
      errors += finding.isError() ? 1 : 0;
      warnings += finding.severity() == Finding.Severity.WARNING ? 1 : 0;
      findingsWriter().println(finding);
    }
    result
        .job()
        .filter(Job::isRunnable)
        .ifPresent(
            job ->
                findingsWriter().println(Finding.note(result.manifest(), job.describeRecovery())));
    if (render) {
      PrintWriter out = spec.commandLine().getOut();
      result
          .job()
          .ifPresent(
              job -> ChildPreview.forEachChild(job, child -> out.print(ChildPreview.yaml(child))));
      out.flush();
    }
  }

  private PrintWriter findingsWriter() {
    return render ? spec.commandLine().getErr() : spec.commandLine().getOut();
  }
}
