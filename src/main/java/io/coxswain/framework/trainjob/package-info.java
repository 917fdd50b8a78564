/** Kubeflow Trainer's TrainJob and its runtimes, run on plain pods. */
@NullMarked
package io.coxswain.framework.trainjob;

import org.jspecify.annotations.NullMarked;
