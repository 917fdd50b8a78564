/** What the commands share that act on jobs with the user's own credentials. */
@NullMarked
package io.coxswain.cli.client;

import org.jspecify.annotations.NullMarked;
