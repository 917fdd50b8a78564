/** Runs Biome on the JavaScript and ShellCheck on the shell scripts, as part of the build. */
package io.coxswain.lint;
