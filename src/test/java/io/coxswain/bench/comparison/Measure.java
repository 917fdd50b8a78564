package io.coxswain.bench.comparison;

/** The figures of a trial, in the order in which they are printed. */
enum Measure {
  PODS("pods a second"),
  REPORTED("pods a second, with the status"),
  SILENCE("longest wait for a status, s"),
  NEIGHBOUR("a job in another namespace, s"),
  WRITES("writes a pod"),
  REPLACEMENT("failed pod to its replacement, ms"),
  CPU("CPU a pod, ms"),
  MEMORY("peak memory, MiB");

  final String label;

  Measure(String label) {
    this.label = label;
  }
}
