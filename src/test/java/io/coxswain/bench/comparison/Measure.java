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
  LOG_READ("the server's time for a log read, ms"),
  STATUS_WRITE("and for a status write, ms"),
  REPLACEMENT_WITH_LOG("replacement with a kubelet's log, ms"),
  CPU("CPU a pod, ms"),
  SERVER_CPU("the control plane's CPU a pod, ms"),
  MEMORY("peak memory, MiB");

  final String label;

  Measure(String label) {
    this.label = label;
  }
}
