/** End-to-end tests, which run the built jar and real training frameworks on real kubelets. */
package io.coxswain.e2e;
