package io.coxswain.plan.context;

/** Asks when a container last logged a line. */
public record LogRequest(String pod, String uid, String container) {}
