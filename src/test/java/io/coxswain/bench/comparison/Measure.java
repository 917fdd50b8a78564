package io.coxswain.bench.comparison;

/** The figures of a trial, in the order in which they are printed. */
enum Measure {
  PODS("pods a second"),
  REPORTED("pods a second, with the status"),
  SILENCE("longest wait for a status, s"),
  NEIGHBOUR("a job in another namespace, s"),
  WRITES("writes a pod"),
  TIMED_WRITES("of those, before the clock stopped"),
  REPLACEMENT("failed pod to its replacement, ms"),
  REPLACEMENT_WITH_LOG("the same, with a log to read, ms"),
  CPU("CPU a pod, ms"),
  SERVER_CPU("the control plane's CPU a pod, ms"),
  MEMORY("peak memory, MiB");

  final String label;

  Measure(String label) {
    this.label = label;
  }
}
