package io.coxswain.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.regex.Pattern;

/** Reads the CPU time, the memory and the metrics of a benchmark's processes. */
public final class ResourceUse {
  private static final Pattern PEAK_MEMORY = Pattern.compile("VmHWM:\\s+(\\d+) kB");

  private ResourceUse() {}

  public static Duration cpuTime(Process process) {
    return process.info().totalCpuDuration().orElseThrow();
  }

  /** The CPU time of the etcd and the kube-apiserver that this process has started. */
  public static Duration controlPlaneCpuTime() {
    return ProcessHandle.current()
        .descendants()
        .map(ProcessHandle::info)
        .filter(info -> info.command().orElse("").matches(".*/(etcd|kube-apiserver)"))
        .map(info -> info.totalCpuDuration().orElseThrow())
        .reduce(Duration::plus)
        .orElseThrow();
  }

  public static double peakMemoryMiB(Process process) throws IOException {
    String status = Files.readString(Path.of("/proc", Long.toString(process.pid()), "status"));
    return Long.parseLong(PEAK_MEMORY.matcher(status).results().findFirst().orElseThrow().group(1))
        / 1024.0;
  }

  /** Adds up the samples that a pattern finds in a scrape. Its last group is a sample's value. */
  public static double sum(Pattern samples, String metrics) {
    return samples
        .matcher(metrics)
        .results()
        .mapToDouble(sample -> Double.parseDouble(sample.group(sample.groupCount())))
        .sum();
  }
}
