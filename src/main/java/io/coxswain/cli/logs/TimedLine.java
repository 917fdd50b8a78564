package io.coxswain.cli.logs;

import java.time.Instant;

/** A line of a container's log, with the time at which its node stored it. */
record TimedLine(Instant time, String text) {}
