/** The {@code check} command, which validates manifests without a cluster. */
@NullMarked
package io.coxswain.cli.check;

import org.jspecify.annotations.NullMarked;
