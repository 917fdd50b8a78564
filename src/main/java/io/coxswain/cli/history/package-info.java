/** The commands that show the operator's history as tables. */
@NullMarked
package io.coxswain.cli.history;

import org.jspecify.annotations.NullMarked;
