/** Reads the configuration from its file, the environment and flags. */
@NullMarked
package io.coxswain.cli.config;

import org.jspecify.annotations.NullMarked;
