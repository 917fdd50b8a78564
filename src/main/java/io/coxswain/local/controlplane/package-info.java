/** Runs a real etcd and kube-apiserver in a temporary directory. */
@NullMarked
package io.coxswain.local.controlplane;

import org.jspecify.annotations.NullMarked;
