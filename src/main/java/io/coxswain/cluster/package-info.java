/** How replicas of the operator share the jobs. */
@NullMarked
package io.coxswain.cluster;

import org.jspecify.annotations.NullMarked;
