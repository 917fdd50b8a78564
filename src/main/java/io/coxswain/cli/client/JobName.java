package io.coxswain.cli.client;

import io.coxswain.framework.Framework;
import io.coxswain.framework.FrameworkRegistry;
import io.coxswain.kube.StartupException;
import io.coxswain.model.JobId;
import io.coxswain.model.ResourceKind;
import io.coxswain.text.Choices;
import io.coxswain.view.BadParameterException;
import io.coxswain.view.JobFilter;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A job as a command line names it.
 *
 * @param kind null if the job may be of any kind
 */
public record JobName(@Nullable ResourceKind kind, String name) {
  public static final String LABEL = "JOB";
  public static final String DESCRIPTION = "NAME, or KIND/NAME.";

  /**
   * Matches NAME or KIND/NAME. The kind may have a group, as kubectl prints it: {@code
   * tfjob.kubeflow.org/train}.
   */
  private static final Pattern FORM =
      Pattern.compile("(?:(\\w+)(?:\\.[a-z0-9.]+)?/)?([a-z0-9][-a-z0-9.]{0,252})");

  /** Throws {@link BadParameterException} if the text names no job. */
  public static JobName parse(String text) {
    Matcher parts = FORM.matcher(text);
    if (!parts.matches()) {
      throw new BadParameterException(LABEL, text, "write a name in lower case, or KIND/NAME");
    }
    String kind = parts.group(1);
    return new JobName(kind == null ? null : JobFilter.kindNamed(singular(kind)), parts.group(2));
  }

  /** kubectl users often type the plural. */
  static String singular(String kind) {
    return kind.replaceFirst("(?i)(?<=job)s$", "");
  }

  public List<Framework> kinds() {
    return FrameworkRegistry.ALL.stream()
        .filter(each -> kind == null || each.kind().equals(kind))
        .toList();
  }

  /** Says that no job has this name in a namespace, or in any if that is empty. */
  public String absenceIn(String namespace) {
    return "there is no job %s in %s".formatted(this, describe(namespace));
  }

  public static String describe(String namespace) {
    return namespace.isEmpty() ? "any namespace" : "the namespace " + namespace;
  }

  static StartupException ambiguous(Stream<JobId> jobs) {
    List<String> choices =
        jobs.map(id -> "-n %s %s/%s".formatted(id.namespace(), id.kind().singular(), id.name()))
            .toList();
    return new StartupException("several jobs have that name; write " + Choices.anyOf(choices));
  }

  public static String title(JobId job) {
    return job.kind().name() + " " + job.namespace() + "/" + job.name();
  }

  @Override
  public String toString() {
    return kind == null ? name : kind.singular() + "/" + name;
  }
}
