package io.coxswain.framework;

import io.coxswain.model.RestartPolicy;
import io.coxswain.model.Role;
import io.coxswain.model.Workload;
import io.coxswain.model.settings.Setting;
import io.coxswain.model.settings.Settings;
import io.coxswain.text.Json;
import io.coxswain.text.MessageText;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Warns when a job's restart policies will not retry what its owner probably expects them to. */
final class RetryRuleWarnings {
  /** Matches the launcher as a command or a module, but not as a part of another file's path. */
  private static final Pattern TORCHRUN =
      Pattern.compile(
          "(?:(?<![\\w.-])|(?<=-m))(?:torchrun|torch\\.distributed\\.(?:run|launch))(?![\\w./-])");

  private RetryRuleWarnings() {}

  static void check(JobReadContext job, Workload workload) {
    if (job.problems().isEmpty() && job.awaited() == null) {
      List<Role> roles = workload.roles().stream().filter(role -> role.replicas() > 0).toList();
      checkTorchrun(job, roles);
      checkRetryOnLog(job, roles);
    }
  }

  private static void checkTorchrun(JobReadContext job, List<Role> roles) {
    Settings settings = job.settings();
    if (settings.get(Setting.RETRY_EXIT_CODES).contains(1)
        || settings.get(Setting.FATAL_EXIT_CODES).contains(1)
        || settings.get(Setting.RETRY_ON_LOG).isPresent()) {
      return;
    }
    List<String> affected =
        roles.stream()
            .filter(role -> role.restartPolicy() == RestartPolicy.EXIT_CODE && runsTorchrun(role))
            .map(Role::name)
            .toList();
    if (!affected.isEmpty()) {
      job.warn(
          "TorchrunNotRetried",
          ("torchrun exits with 1 however a rank fails, and restartPolicy ExitCode does not retry 1"
                  + " in %s; use OnFailure, set %s, or put 1 in %s or %s")
              .formatted(
                  MessageText.firstFew(affected),
                  Setting.RETRY_ON_LOG.annotation(),
                  Setting.RETRY_EXIT_CODES.annotation(),
                  Setting.FATAL_EXIT_CODES.annotation()));
    }
  }

  private static boolean runsTorchrun(Role role) {
    // Parsing a template is costly, and most of them do not name the launcher anywhere.
    String json = role.template().json();
    if (!json.contains("torchrun") && !json.contains("torch.distributed.")) {
      return false;
    }
    return role.template().newBuilder().containers().stream()
        .filter(container -> Json.text(container, "name").equals(role.template().mainContainer()))
        .flatMap(
            main -> Stream.of("command", "args").flatMap(field -> main.path(field).valueStream()))
        .anyMatch(word -> TORCHRUN.matcher(word.asString("")).find());
  }

  /**
   * An administrator's default applies to jobs of every policy, so only an annotation is checked.
   */
  private static void checkRetryOnLog(JobReadContext job, List<Role> roles) {
    if (job.settings().origin(Setting.RETRY_ON_LOG) == Settings.Origin.ANNOTATION
        && job.settings().get(Setting.RETRY_ON_LOG).isPresent()
        && roles.stream().allMatch(role -> role.restartPolicy() == RestartPolicy.NEVER)) {
      job.warn(
          Setting.RETRY_ON_LOG,
          "SettingIgnored",
          Setting.RETRY_ON_LOG.annotation()
              + " has no effect, since every role has restartPolicy Never; use ExitCode, or remove"
              + " the annotation");
    }
  }
}
