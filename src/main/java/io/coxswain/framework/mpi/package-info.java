/** What the kinds that run {@code mpirun} share: the hostfile, the SSH key and the launcher. */
@NullMarked
package io.coxswain.framework.mpi;

import org.jspecify.annotations.NullMarked;
