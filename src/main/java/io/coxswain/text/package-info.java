/** Parses and formats plain values: JSON, durations, quantities, ranges and lists in messages. */
@NullMarked
package io.coxswain.text;

import org.jspecify.annotations.NullMarked;
