/** Finds, installs and runs programs on this machine. */
@NullMarked
package io.coxswain.local.host;

import org.jspecify.annotations.NullMarked;
