/** Completion of command lines, for shells and for kubectl. */
@NullMarked
package io.coxswain.cli.completion;

import org.jspecify.annotations.NullMarked;
