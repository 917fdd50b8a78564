/**
 * Decides with Leases which operator replica owns which job. Start at {@link
 * io.coxswain.sharding.ShardCoordinator}.
 */
@NullMarked
package io.coxswain.sharding;

import org.jspecify.annotations.NullMarked;
