/** Joins the clustered event bus through Hazelcast. */
@NullMarked
package io.coxswain.bus.hazelcast;

import org.jspecify.annotations.NullMarked;
