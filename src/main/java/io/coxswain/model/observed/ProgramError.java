package io.coxswain.model.observed;

import io.coxswain.model.status.ReasonCode;

/**
 * The error that a container's log shows, in words that anyone who may see the job may read.
 *
 * @param summary our own words, and at most an exception's type with its file and line, such as
 *     {@code KeyError at train.py:43}. It never holds the exception's message
 */
public record ProgramError(ReasonCode code, String summary) {}
