/**
 * Parses and formats plain values: JSON, durations, quantities, ranges, choices, and text for
 * messages and logs.
 */
@NullMarked
package io.coxswain.text;

import org.jspecify.annotations.NullMarked;
