/** Shows a cluster's jobs in a terminal, with the user's own credentials and no operator's help. */
@NullMarked
package io.coxswain.status;

import org.jspecify.annotations.NullMarked;
